import { MEMORY_TYPES } from "../../../model/board.ts";
import { clip } from "../../../model/text.ts";
import type { EntryView } from "../../../tools/memory/entry-view.ts";
import { useVisit } from "../visit.ts";
import { AnchorPicker } from "./anchors.tsx";
import { DURATION_CHOICES, Field, KeepFor } from "./controls.tsx";
import { Dialog } from "./dialog.tsx";
import type { Html } from "./html.ts";

/** Enough to tell which entry is meant. */
const QUOTED_CHARS = 300;

type Props = { entry: EntryView };

function Quoted({ entry }: Props): Html {
  return <p class="quote prose">{clip(String(entry.content), QUOTED_CHARS)}</p>;
}

export function NewMemory({ replaces }: { replaces?: EntryView }): Html {
  const visit = useVisit();
  return (
    <Dialog
      title={replaces ? `Supersede this ${replaces.type}` : "Add to memory"}
      action={visit.to("memory")}
      values={{ supersedes: replaces?.id }}
      draft={["memory", visit.project, replaces?.id].join(" ")}
      submit="Remember"
    >
      {replaces && <Quoted entry={replaces} />}
      <Field label="Content" name="content" rows={5} placeholder="What every agent here should know" required />
      <div class="fields">
        <Field label="Type" name="type" choices={MEMORY_TYPES} value={replaces?.type ?? "decision"} />
        <Field label="Keep for" name="duration" choices={DURATION_CHOICES} value={replaces?.duration ?? "long"} />
      </div>
      <Field label="Tags" name="tags" value={replaces?.tags.join(", ")} placeholder="With commas between them" />
      <AnchorPicker anchors={replaces?.anchors} />
    </Dialog>
  );
}

export function EditMemory({ entry: { id, type, content, tags, duration, anchors, revision } }: Props): Html {
  return (
    <Dialog title={`Edit this ${type}`} action={useVisit().toMemory(id)} values={{ revision }} submit="Save">
      <Field label="Content" name="content" value={String(content)} rows={6} required tracked />
      <div class="fields">
        <Field label="Tags" name="tags" value={tags.join(", ")} tracked />
        <KeepFor current={duration} />
      </div>
      <AnchorPicker anchors={anchors} />
    </Dialog>
  );
}

export function DeleteMemory({ entry }: Props): Html {
  const { id, type, revision } = entry;
  return (
    <Dialog
      title={`Delete this ${type}?`}
      action={useVisit().toMemory(id, "delete")}
      values={{ revision }}
      submit="Delete for good"
      destroys
    >
      <Quoted entry={entry} />
      <p class="muted">No agent will recall it again.</p>
    </Dialog>
  );
}
