import type { Activity } from "./activity.ts";
import type { Well } from "./wells.ts";

/** The GitHub repository whose jobs may sign in to a project with no secret. */
export interface RepositoryLink {
  project: string;
  /** GitHub's number for it. Unlike its name, nobody else can ever come to hold it. */
  repository_id: string;
}

/** What admins and the sweep do to whole projects and refs. */
export interface ProjectStore {
  /** All links, or one repository's. It issues its read at once, so that it shares the catalog's round trip. */
  links(repositoryId?: string): Promise<RepositoryLink[]>;
  /** Without a repository, the project has no link any more. */
  link(project: number, repositoryId: string | undefined, activity: Activity): Promise<void>;
  setDefaultRef(project: number, ref: string, activity: Activity): Promise<void>;
  setSharing(project: number, shares: boolean, activity: Activity): Promise<void>;
  /** Takes the project, its refs and its wells out of sight at once. The sweep frees its files. */
  delete(project: number, activity: Activity): Promise<void>;
  /** Whether a project of this id was ever deleted. */
  wasDeleted(id: string): Promise<boolean>;
  /** Creates a well with all its members. False when the name is taken; a glob that is past the limits is refused. */
  restoreWell(well: Well, activity: Activity): Promise<boolean>;
  /** Whether the database can make a project's full-text table. */
  hasFullText(): Promise<boolean>;
  /** Writes as much as one upload request may, and takes it back. It throws when the database has no room. */
  tryWrite(): Promise<void>;
  /** Each does one bounded step, and says how many it removed. */
  dropIdleRefs(before: number, now: number): Promise<number>;
  forgetDroppedRefs(before: number): Promise<number>;
  /** Lets go of the files of deleted projects, so that the sweep frees them. */
  releaseDeleted(): Promise<number>;
}
