import type { Addressee } from "./notices.ts";
import type { Selection } from "./paths.ts";
import type { View } from "./view.ts";
import type { Well } from "./wells.ts";

export interface Project {
  /** The store's own number for it, never reused. */
  key: number;
  id: string;
  /** Normalised: `github.com/acme/shop`. */
  remote: string | null;
  default_ref: string | null;
  /** 1 when everyone who may read the project may read its personal refs' text. */
  shares_personal_refs: 0 | 1;
  created_at: number;
}

export const FORGES = ["github", "gitlab", "bitbucket", "gitea"] as const;
export type Forge = (typeof FORGES)[number];

/** Where a snapshot's files came from: what a permalink needs, and what a sync compares. */
export interface Source {
  commit?: string;
  /** The commits before it, newest first, each by its first digits. */
  history?: string[];
  remote?: string;
  /** The software at the remote's host, where the host's name does not tell. */
  forge?: Forge;
  /** The project's folder within its repository, ending in `/` unless empty. */
  prefix?: string;
  /** The paths that are not as the commit has them: edited, new or deleted. */
  uncommitted?: string[] | "all";
  /** The parts of the project that were ingested, unless that is all of it. */
  covers?: Selection[];
  /** A hash of what the uploader lists and how it parses. With one commit and the same rules, files are the same. */
  rules?: string;
  /** A hash of the rules, the commit and every uncommitted file. Only an upload of all that is covered has one. */
  digest?: string;
  /** A hash of the path of the folder that was uploaded; see `folderKey`. */
  folder_key?: number;
  /** Set for what a first ingest has stored so far. */
  unfinished?: { files: number; totalFiles: number };
}

/** Whether a snapshot's files are not those of the commit that it names. */
export function isDirty({ commit, uncommitted = [] }: Source): boolean {
  return commit !== undefined && uncommitted.length > 0;
}

/** The files at the point where a ref left the default ref. On the default ref, those of its own commit. */
export interface Fork extends View {
  commit: string | null;
  /** False for a stand-in: the ref's earlier fork, else the default ref as it was when this one was written. */
  exact: boolean;
}

export interface Ref extends View {
  name: string;
  indexed_at: number;
  source: Source;
  fork?: Fork;
  /** The name of the token that last wrote it. */
  writer: string;
  /** When it was made, or last began to differ from its fork. */
  changed_since: number;
}

/** What a request may need to know before its handler runs. */
export interface Wanted {
  /** The ids of the projects that the request may mean. */
  projects: string[];
  /** So many other projects come too, the first by id. All that follows is about these projects alone. */
  others: number;
  /** Ref names, and `<checkout>/<branch>` for personal refs. Default refs always come. */
  refs: string[];
  /** Personal refs that were written from one of these folders, or that follow this branch. */
  personal?: { folder_keys: number[]; branch?: string };
  /** Pairs of a project id and a folder that may be indexed in it. */
  folders: [project: string, folder: string][];
  well?: string;
  /** Whose active well to bring; see `wellHolder`. */
  holder: string;
  /** Whose notices to look for. Absent for an unnamed caller. */
  agent_id?: string;
  now: number;
}

/** The answer to `Wanted`. It is fetched before the caller is known, so it may have projects that are not the caller's. */
export interface Catalog {
  projects: Project[];
  /** Whether the workspace has no other project. */
  hasEveryProject: boolean;
  refs: Ref[];
  folders: Wanted["folders"];
  namedWells: Well[];
  activeWells: { token: string; well: Well }[];
  /** Those of any token and project for whom notices wait. */
  addressees: Addressee[];
}

export interface CatalogStore {
  /** One round trip, shared with authentication. It refuses a schema of another version. */
  lookup(wanted: Wanted): Promise<Catalog>;
  /** Those of the named projects that exist, and the first `others` by id. */
  projectIds(named: string[], others: number): Promise<string[]>;
  /** Creates the project unless it exists. */
  ensureProject(id: string, now: number): Promise<Project>;
  /** Newest first; all of them, or those with the given names. */
  refs(project: number, names?: string[]): Promise<Ref[]>;
}
