import type { Anchored as AnchoredEntries } from "../../../tools/board/anchored.ts";
import type { AnchorView } from "../../../tools/board/anchors.ts";
import { useVisit } from "../visit.ts";
import { AnchorState } from "./anchors.tsx";
import type { Html } from "./html.ts";
import { Icon } from "./icon.tsx";

/** An anchor that was read is in the file being shown. One that was only named may be anywhere. */
function Tie({ anchor }: { anchor: AnchorView | string }): Html {
  if (typeof anchor === "string") return <span class="anchor">{anchor}</span>;
  const { id, path, name, start_line, end_line, state } = anchor;
  return (
    <span class="anchor">
      {id !== path && start_line && (
        <a href={`#L${start_line}-L${end_line}`}>{name || `Lines ${start_line}–${end_line}`}</a>
      )}
      <AnchorState state={state} />
    </span>
  );
}

/** What the board and memory say about the code on a page. */
export function Anchored(anchored: Partial<AnchoredEntries<AnchorView | string>>): Html | null {
  const { tasks = [], memories = [], finished = [] } = anchored;
  const visit = useVisit();
  const entries = [
    ...tasks.map((task) => ({ ...task, icon: task.status, href: visit.toTask(task.id), text: task.title })),
    ...memories.map(({ id, content, anchors }) => ({
      icon: "memory" as const,
      href: visit.to("memory", { id }),
      text: content,
      anchors,
    })),
    ...finished.map(({ id, title }) => ({ icon: "done" as const, href: visit.toTask(id), text: title, anchors: [] })),
  ];
  if (entries.length === 0) return null;
  return (
    <section class="anchored">
      <h2>Tasks and memories</h2>
      <ul>
        {entries.map(({ icon, href, text, anchors }) => (
          <li>
            <Icon name={icon} />
            <div>
              <a href={href}>{text}</a>
              {anchors.map((anchor) => (
                <Tie anchor={anchor} />
              ))}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
