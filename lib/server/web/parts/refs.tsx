import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { Icon } from "./icon.tsx";

interface RefMenuProps {
  current: string;
  refs: { name: string; private?: boolean }[];
  /** For a page that has something to show of a ref whose text is private. */
  withPrivate?: boolean;
}

/** Shows the ref being read, and leads to the same page on each other ref. */
export function RefMenu({ current, refs, withPrivate }: RefMenuProps): Html {
  const visit = useVisit();
  const offered = refs.filter((ref) => withPrivate || !ref.private);
  return (
    <details class="menu end">
      <summary class="button">
        <Icon name="branch" />
        <span class="clip">{current}</span>
        <Icon name="down" />
      </summary>
      <div>
        {offered.map(({ name }) => (
          <a href={visit.here({ ref: name, cursor: "" })} data-keeps-lines>
            {name}
          </a>
        ))}
      </div>
    </details>
  );
}
