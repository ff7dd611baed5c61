import type { View } from "./view.ts";

export interface WellMember {
  kind: "span" | "path" | "glob";
  /** A span's id, a file's or folder's path, or a glob. None of them changes when the code is edited. */
  id: string;
  /** For a span: where it was when it joined, so that it can be named after it has gone. */
  label?: string;
}

/** A named scope within a project. */
export interface Well {
  project: number;
  name: string;
  purpose: string;
  created_at: number;
  members: WellMember[];
}

/** What a search or a walk is held to: all that lies inside any of these members. */
export type Bounds = WellMember[];

/** A span that lies inside a member of some bounds. */
export interface BoundedSpan {
  version: number;
  ordinal: number;
  start_line: number;
  end_line: number;
}

export interface WellStore {
  /** The spans that the bounds name, and those inside them. `pathFilter` stands for the other members. */
  spans(view: View, bounds: Bounds): Promise<BoundedSpan[]>;
  /** False when the name is taken. */
  create(well: Omit<Well, "members">): Promise<boolean>;
  list(project: number): Promise<Well[]>;
  /** Undefined when there is no such well, or it is full. */
  addMember(project: number, name: string, member: WellMember): Promise<Well | undefined>;
  removeMember(project: number, name: string, id: string): Promise<Well | undefined>;
  /** Whether a member stands for any code in the view. A glob that is past the limits is refused. */
  reaches(view: View, member: WellMember): Promise<boolean>;
  delete(project: number, name: string): Promise<void>;
  /** Without `name`, the holder has no active well any more. */
  activate(use: { project: number; token: string; holder: string; name?: string; until: number }): Promise<void>;
  /** Forgets the active wells that have lapsed, and says how many. */
  sweep(now: number): Promise<number>;
}
