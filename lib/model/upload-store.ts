import type { Activity } from "./activity.ts";
import type { Source } from "./catalog.ts";
import type { SkippedFile } from "./code.ts";
import type { ManifestEntry, UploadedFile } from "./upload.ts";
import type { CheckedPart } from "./upload-part.ts";
import type { Snapshot } from "./view.ts";

/** The origin of versions that any ref may reuse: an admin's, and whatever was uploaded to the default ref. */
export const TRUSTED = "trusted";

/** What an upload will do, settled when it begins. */
export interface UploadPlan {
  /** The name of the token that alone may continue it. */
  writer: string;
  ref: string;
  /** Whose versions it makes. It reuses these and the trusted ones. */
  origin: string;
  /** The file or folder that it replaces; empty for the whole project. */
  subtree: string;
  recursive: boolean;
  /** The snapshot that the ref must still point at when it is published. */
  replaces: number | null;
  sequence?: number;
  force: boolean;
  /** A client made it to follow its files, and no person asked for it. */
  sync?: boolean;
  /** Publishing it moves no ref: it becomes the fork of the snapshot in `replaces`. */
  fork?: boolean;
  /** What it must keep of half of its parent's files, since nothing else shows it to be the same project. */
  must_keep?: "paths" | "contents";
  /** What publishing records about the project. */
  default_ref?: string;
  remote?: string;
}

export interface UploadCounts {
  total: number;
  new: number;
  changed: number;
  removed: number;
  already_ingested: number;
}

export interface Upload {
  id: number;
  project: number;
  /** The snapshot whose files it starts from. */
  parent: Snapshot | null;
  state: "listing" | "listed" | "published";
  plan: UploadPlan;
  /** The last path of the manifest so far, and how many there have been. */
  listed_to: string;
  listed: number;
  /** Set once it is published. */
  outcome: UploadCounts | null;
  /** Whether its fork is known exactly. */
  fork_exact: boolean;
}

/** A page of the manifest, in path order. It speaks for every path after `after` up to `through`, or to the end. */
export interface ManifestPage {
  after: string;
  through: string;
  files: ManifestEntry[];
  /** Makes the page a patch, which speaks only for its files and for these paths. */
  removed?: string[];
  /** Paths that stay as the parent has them. */
  kept?: string[];
  last: boolean;
}

/** An uploaded file that has been checked, with its text split and a key for each span. */
export interface CheckedFile extends UploadedFile {
  lines: string[];
  keys: string[];
}

export interface RefPointer {
  /** Null when the ref was dropped. */
  snapshot: number | null;
  sequence: number | null;
}

/** Drafts last touched, and snapshots replaced, before these times no longer hold on to their files. */
export interface SweepCutoffs {
  /** Someone waits to see the text of a dropped ref gone, so its snapshots do not wait for readers. */
  hurries?: boolean;
  drafts: number;
  retired: number;
}

export interface Publication {
  counts: UploadCounts;
  /** The commit at which the upload left the default ref, if the uploader knows it. */
  fork_commit?: string;
  activity: Activity;
}

export interface UploadStore {
  pointer(project: number, ref: string): Promise<RefPointer | undefined>;
  begin(draft: { project: number; parent?: Snapshot; plan: UploadPlan; source: Source }, now: number): Promise<number>;
  find(id: number): Promise<Upload | undefined>;
  /** Takes the next page, or the repeat of an earlier one, and gives its paths whose content is still needed. */
  list(upload: Upload, page: ManifestPage, now: number): Promise<string[]>;
  /** Stores those of the files that the upload still needs, and says how many. */
  store(upload: Upload, files: CheckedFile[], now: number): Promise<number>;
  /** Stores the next part of a large file. False when it was there already. */
  storePart(upload: Upload, part: CheckedPart, now: number): Promise<boolean>;
  /** What publishing would change, and how many files have yet to arrive. */
  review(upload: Upload): Promise<{ counts: UploadCounts; missing: number }>;
  /** Points the ref at the upload. False when the ref or the upload has changed meanwhile. */
  publish(upload: Upload, outcome: Publication): Promise<boolean>;
  /** The files in a published upload's subtree that are skipped, or that have diagnostics. */
  remarks(upload: Upload, limit: number): Promise<(SkippedFile & { skipped: number })[]>;
  /** False when a higher sequence has written the ref. */
  dropRef(project: number, ref: string, sequence: number | undefined, now: number): Promise<boolean>;
  /** Each does one bounded step, and says how many it removed. */
  sweepSnapshots(cutoffs: SweepCutoffs): Promise<number>;
  sweepVersions(cutoffs: SweepCutoffs): Promise<number>;
}
