import type { Anchor, Entry, MemoryType } from "../model/board.ts";
import { artifactId, sha256Hex } from "../model/ids.ts";
import { asMemory } from "./entries.ts";

/** Short and plain, so that all of a record's labels fit the 4,096 bytes of one value in Chroma Cloud. */
const PLAIN_LABEL = /^[ -~]{1,50}$/;

function label(facet: string, value: string): string {
  const text = `${facet}:${value}`;
  return PLAIN_LABEL.test(text) ? text : `${facet}#${sha256Hex(value).slice(0, 24)}`;
}

/** Labels are the few words by which the store selects records, so that it need not know tags or anchors. */
export const LABELS = {
  type: (type: MemoryType): string => label("type", type),
  tag: (tag: string): string => label("tag", tag),
  anchoredToPath: (path: string): string => label("at", path),
  /** A span's id, or an artifact's for an anchor on a whole file. */
  anchoredToId: (id: string): string => label("id", id),
  anchored: "anchored",
  superseded: "superseded",
} as const;

export function anchorLabels({ path, span, lines }: Anchor): string[] {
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
