import type { Anchor, Entry, MemoryType } from "../model/board.ts";
import { artifactId, sha256Hex } from "../model/ids.ts";
import { asMemory } from "./entries.ts";
import { bareTag } from "./fields.ts";

/** Short and plain, so that all of a record's labels fit the 4,096 bytes of one value in Chroma Cloud. */
const PLAIN_LABEL = /^[ -~]{1,50}$/;

function label(facet: string, value: string): string {
  const text = `${facet}:${value}`;
  return PLAIN_LABEL.test(text) ? text : `${facet}#${sha256Hex(value).slice(0, 24)}`;
}

/** Labels are the few words by which the store selects records, so that it need not know tags or anchors. */
export const LABELS = {
  type: (type: MemoryType): string => label("type", type),
  tag: (tag: string): string => label("tag", bareTag(tag)),
  anchoredToPath: (path: string): string => label("at", path),
  /** A span's id, or an artifact's for an anchor on a whole file. */
  anchoredToId: (id: string): string => label("id", id),
  anchored: "anchored",
  anchoredToGlob: "glob",
  superseded: "superseded",
} as const;

/** What to pass to set, accept or remove an anchor: a span's id, a path, or a path with lines. */
export function anchorId({ span, lines, path }: Anchor): string {
  return span?.id ?? (lines ? `${path}#${lines.start},${lines.end}` : path);
}

/** Likewise, in a form that a person can read. */
export function anchorName(anchor: Anchor): string {
  return anchor.span?.name ? `${anchor.path}:${anchor.span.name}` : anchorId(anchor);
}

export function anchorLabels({ kind, path, span, lines }: Anchor): string[] {
  if (kind === "glob") return [LABELS.anchored, LABELS.anchoredToGlob];
  const id = span?.id ?? lines?.within?.id ?? artifactId(path);
  return [LABELS.anchored, LABELS.anchoredToPath(path), LABELS.anchoredToId(id)];
}

export function labelsOf(entry: Entry): string[] {
  const { type, tags } = asMemory(entry);
  return [
    LABELS.type(type),
    ...tags.map(LABELS.tag),
    ...new Set(entry.anchors.flatMap(anchorLabels)),
    ...(entry.kind === "memory" && entry.superseded_by ? [LABELS.superseded] : []),
  ];
}
