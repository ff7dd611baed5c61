import type { Span } from "./code.ts";
import type { Confidence } from "./graph.ts";
import type { DefinitionKind } from "./structure.ts";
import type { ListedFile, Snapshot } from "./view.ts";

export const CHANGES = ["added", "removed", "changed", "renamed"] as const;
export type Change = (typeof CHANGES)[number];

/** Why a use no longer works. `removed` is also what is no longer exported, or never existed. */
export type DanglingReason = "removed" | "renamed" | "moved" | "signature";

export interface FileVersion extends ListedFile {
  sha256: string;
}

/** The versions that only one of two snapshots has. Two of them may still have the same content. */
export interface Differences {
  before: FileVersion[];
  after: FileVersion[];
}

export interface DefinitionSpan extends Omit<Span, "version" | "path" | "text_end" | "page"> {
  kind: DefinitionKind;
}

/** A version's text, and its definitions in the parser's order. */
export interface FileSource {
  lines: string[];
  definitions: DefinitionSpan[];
}

/** Another ref's edit of a definition, as replies show it. */
export interface Overlap {
  ref: string;
  qualified_name: string;
  source_path: string;
  /** The token that wrote the ref. */
  writer: string;
  since: string;
}

/**
 * Worst first. `conflict`: git would not merge the two. `breaks`: it would, but one side uses what the
 * other removes, renames or gives another signature. `same_definition`: neither, but both change it.
 */
export const COLLISION_KINDS = ["conflict", "breaks", "same_definition"] as const;
export type CollisionKind = (typeof COLLISION_KINDS)[number];

/** Where two refs collide. For `breaks`, that is the definition which is used. */
export interface CollisionPlace {
  kind: CollisionKind;
  source_path: string;
  /** Absent outside every definition. */
  qualified_name?: string;
  /** For `breaks`: what happened to the definition, in a word and in names, and a new use that no longer works. */
  reason?: DanglingReason;
  detail?: string;
  /** `by_name` where the use may mean something else. */
  confidence?: Confidence;
  use?: { ref: string; source_path: string; line: number };
}

/** A collision as one of its sides is told of it. `ref` is the other side. */
export interface Collision extends CollisionPlace, Pick<Overlap, "ref" | "writer" | "since"> {
  /** In the asking side's own text. */
  line?: number;
}

/** `breaks: cart.py total (total is now sum), used at pay.py:9 on pr/12` */
export function renderCollisionPlace(place: CollisionPlace & { line?: number }): string {
  const { kind, source_path, line, qualified_name, detail, confidence, use } = place;
  const doubt = confidence === "by_name" ? " (a guess)" : "";
  const what = [line ? `${source_path}:${line}` : source_path, qualified_name].filter(Boolean).join(" ");
  return `${kind}: ${what}${use ? ` (${detail}), used at ${use.source_path}:${use.line} on ${use.ref}${doubt}` : ""}`;
}

/** Calls made in one tick share a round trip. */
export interface ChangeStore {
  /** Between two deltas on one base, this reads the deltas alone. */
  differences(before: Snapshot, after: Snapshot): Promise<Differences>;
  /** The files that a snapshot has at any of these paths. */
  versionsAt(snapshot: Snapshot, paths: string[]): Promise<FileVersion[]>;
  /** Those of some changes, by their keys, that the default ref was once seen to have. */
  merged(project: number, keys: string[]): Promise<Set<string>>;
  /** Records that it has these, and forgets the records that have been kept long enough. */
  recordMerged(project: number, keys: string[], now: number): Promise<void>;
  /** By version. */
  sources(versions: number[]): Promise<Map<number, FileSource>>;
}
