import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { Icon } from "./icon.tsx";

/** Shows the ref being read, and leads to the same page on each other ref. */
export function RefMenu({ current, refs }: { current: string; refs: { name: string }[] }): Html {
  const visit = useVisit();
  return (
    <details class="menu end">
      <summary class="button">
        <Icon name="branch" />
        <span class="clip">{current}</span>
        <Icon name="down" />
      </summary>
      <div>
        {refs.map(({ name }) => (
          <a href={visit.here({ ref: name, cursor: "" })} data-keeps-lines>
            {name}
          </a>
        ))}
      </div>
    </details>
  );
}
