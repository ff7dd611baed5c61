import { folderOfGlob } from "../../../board/globs.ts";
import type { AnchorView } from "../../../tools/board/anchors.ts";
import { anchorLabel } from "../format.ts";
import { useVisit } from "../visit.ts";
import { Form } from "./controls.tsx";
import type { Html } from "./html.ts";
import { Picker } from "./picker.tsx";

export function AnchorState({ state }: { state: string }): Html | null {
  if (state === "current") return null;
  if (state === "planned") return <span class="tag">Planned</span>;
  return <span class={state === "gone" ? "tag bad" : "tag warn"}>Code {state}</span>;
}

/** `editAt` takes the form that accepts changed code, follows code that has moved, or removes an anchor whose code is gone. */
export function Anchor({ anchor, editAt }: { anchor: AnchorView; editAt?: string }): Html {
  const visit = useVisit();
  const { id, path, name, ref, state, start_line, end_line, moved_to } = anchor;
  const label = anchorLabel(anchor);
  const lines = id !== path && start_line ? `#L${start_line}-L${end_line}` : "";
  const opens = anchor.matches === undefined ? path : folderOfGlob(path);
  const next = visit.here();
  const accept = moved_to ? "Follow" : "Accept the change to";
  return (
    <div class="anchor">
      {state === "gone" && <s>{label}</s>}
      {state === "planned" && label}
      {(state === "current" || state === "changed") && <a href={visit.toSource(opens, 0, ref) + lines}>{label}</a>}
      <span class="clip">on {ref}</span>
      <AnchorState state={state} />
      {moved_to && <a href={visit.toSource(moved_to, 0, ref)}>now at {moved_to}</a>}
      {editAt && (state === "changed" || moved_to) && (
        <Form action={editAt} values={{ accept: id, next }}>
          <button type="submit" class="quiet" aria-label={`${accept} ${name ?? path}`}>
            {moved_to ? "Follow it" : "Accept the change"}
          </button>
        </Form>
      )}
      {editAt && state === "gone" && (
        <Form action={editAt} values={{ was_anchors: id, next }}>
          <button type="submit" class="quiet" aria-label={`Remove the anchor to ${name ?? path}`}>
            Remove
          </button>
        </Form>
      )}
    </div>
  );
}

export function AnchorPicker({ anchors = [] }: { anchors?: Pick<AnchorView, "id" | "path" | "name">[] }): Html {
  const picked = anchors.map((anchor) => ({ value: anchor.id, label: anchorLabel(anchor) }));
  return <Picker label="Anchors" name="anchors" of="code" picked={picked} />;
}
