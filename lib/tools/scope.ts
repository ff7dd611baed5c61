import { type Caller, mayUseProject } from "../model/access.ts";
import type { Catalog, Project, Ref, Wanted } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { quickHash } from "../model/ids.ts";
import { branchOfRef, COMPARED_BRANCH, EVERY_PROJECT, projectIdFrom } from "../model/names.ts";
import { comparablePath, fromFileUrl, isAbsolutePath } from "../model/paths.ts";

/** The working copy that a local client runs in. */
export interface Checkout {
  /** Tells one person's clones and worktrees apart. */
  name: string;
  branch: string;
  /** The state of its files. A read is refused until the ref has the same; see `requireCurrentRef`. */
  digest?: string;
  /** Whose it is, where that is not the caller. No request can say so. */
  owner?: string;
  /** Set when the index is its repository's own. There the checkout knows its ref by the branch's name. */
  hasOwnStore?: boolean;
}

/** What a connection supplies for arguments that a call leaves out. */
export interface Defaults {
  project?: string;
  directory?: string;
  ref?: string;
  agent_id?: string;
  checkout?: Checkout;
  /** Set where no agent reads the reply, as in a sync, so that notices go on waiting. */
  quiet?: boolean;
}

export interface ChosenProject {
  id: string;
  /** Undefined while the project does not exist. */
  record?: Project;
  /** The caller's own path to the project's root, when it gave an absolute directory. */
  root?: string;
}

/** Folders further above the working directory than this are not tried as a project's root. */
const MAX_FOLDER_DEPTH = 32;
/** A message names no more projects than this. */
const LISTED_PROJECTS = 50;
/** With `project: "*"`, so many are fetched before the caller is known. More take one further round trip. */
const PREFETCHED_PROJECTS = 64;
export const ALL_PROJECTS = Number.MAX_SAFE_INTEGER;

/** `C:\dev\shop\` is `C:/dev/shop`, and so are `C:/dev/shop/src/..` and `file:///C:/dev/shop`, as MCP's roots are. */
function segmentsOf(directory = ""): string[] {
  const path = fromFileUrl(directory);
  // A share on another machine starts with two slashes.
  const slashes = /^[\\/]{2}[^\\/]/.test(path) ? 2 : Number(/^[\\/]/.test(path));
  const segments: string[] = Array(slashes).fill("");
  for (const segment of path.split(/[\\/]/)) {
    if (segment === "..") {
      if (segments.at(-1)) segments.pop();
    } else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments;
}

/** Each way to read a directory as a project's root and a folder within it, nearest root first. */
function readings(directory?: string): { id: string; root: string; folder: string }[] {
  const segments = segmentsOf(directory);
  return segments
    .map((segment, index) => ({
      id: projectIdFrom(segment),
      root: segments.slice(0, index + 1).join("/"),
      folder: segments.slice(index + 1).join("/"),
    }))
    .reverse()
    .slice(0, MAX_FOLDER_DEPTH);
}

/** Within one token, an active well belongs to a named agent, or else to all unnamed agents in one directory. */
export function wellHolder({ agent_id, directory }: Defaults): string {
  return agent_id ? `agent:${agent_id}` : `directory:${segmentsOf(directory).join("/")}`;
}

export function personalRef(caller: Pick<Caller, "name">, { owner = caller.name, name, branch }: Checkout): string {
  return `~${owner}/${name}/${branch}`;
}

/** Stands for a folder's path, which the server compares and does not keep. */
export function folderKey(directory: string): number {
  return quickHash(comparablePath(segmentsOf(directory).join("/")));
}

/** The keys of a directory and of the folders above it, nearest first. */
function folderKeysFrom(directory?: string): number[] {
  return readings(directory).map(({ root }) => quickHash(comparablePath(root)));
}

export function wantedBy(scope: Defaults, well: string | undefined, now: number): Wanted {
  const { ref, checkout } = scope;
  const branch = ref ?? checkout?.branch;
  const refs = [branch?.replace(/^~[^/]*\//, ""), checkout && `${checkout.name}/${branch}`];
  const folders = checkout ? [] : readings(scope.directory).slice(1);
  const projects = scope.project ? [scope.project] : readings(scope.directory).map(({ id }) => id);
  // Two tell whether there is only one.
  const unnamed = projects.length === 0 ? 2 : 0;
  return {
    projects,
    others: scope.project === EVERY_PROJECT ? PREFETCHED_PROJECTS : unnamed,
    refs: refs.filter((name) => name !== undefined),
    personal: { folder_keys: folderKeysFrom(scope.directory), branch: ref },
    folders: folders.map(({ id, folder }) => [id, folder]),
    well,
    holder: wellHolder(scope),
    agent_id: scope.agent_id,
    now,
  };
}

/** The same, with up to `others` of the projects that the caller can see. */
export function widened(wanted: Wanted, caller: Caller, others = LISTED_PROJECTS + 1): Wanted {
  if (!caller.projects) return { ...wanted, others };
  return { ...wanted, projects: [...wanted.projects, ...caller.projects], others: 0 };
}

/** Whether the catalog has all that it takes to choose the project, and to list the others if the choice is new. */
export function settlesProject(scope: Defaults, catalog: Catalog, caller: Caller): boolean {
  if (catalog.hasEveryProject) return true;
  if (scope.project) return catalog.projects.some(({ id }) => id === scope.project);
  return fittingReadings(scope, catalog, caller).length > 0;
}

export function visibleProjects(catalog: Catalog, caller: Caller): Project[] {
  return catalog.projects.filter((project) => mayUseProject(caller, project.id));
}

export function listProjects(projects: Project[]): string {
  const ids = projects.slice(0, LISTED_PROJECTS).map((project) => project.id);
  const more = projects.length > ids.length ? ", and more that `kairos project list` has" : "";
  return ids.length > 0 ? `Existing projects: ${ids.join(", ")}${more}.` : "There are no projects yet.";
}

/** The readings of the directory that name a project, or an indexed folder of one. */
function fittingReadings({ directory }: Defaults, catalog: Catalog, caller: Caller): ReturnType<typeof readings> {
  const projects = visibleProjects(catalog, caller);
  return readings(directory).filter(
    ({ id, folder }) =>
      projects.some((project) => project.id === id) &&
      (folder === "" || catalog.folders.some((indexed) => indexed[0] === id && indexed[1] === folder)),
  );
}

export function chooseProject(scope: Defaults, catalog: Catalog, caller: Caller): ChosenProject {
  if (scope.project === EVERY_PROJECT) return { id: EVERY_PROJECT };
  const projects = visibleProjects(catalog, caller);
  const ways = readings(scope.directory);
  const fitting = fittingReadings(scope, catalog, caller);
  const onlyProject = projects.length === 1 ? projects[0]?.id : undefined;
  const onlyGranted = caller.projects?.length === 1 ? caller.projects[0] : undefined;
  const id = scope.project || fitting[0]?.id || ways[0]?.id || onlyProject || onlyGranted;
  if (!id) {
    const details = { projects: projects.map((project) => project.id) };
    throw new HiveError("ambiguous", `Pass \`project\` or \`directory\`. ${listProjects(projects)}`, details);
  }
  if (!mayUseProject(caller, id)) {
    throw new HiveError("forbidden", `This token may not use the project "${id}". It has: ${caller.projects}.`);
  }
  const root = (fitting.find((way) => way.id === id) ?? ways[0])?.root;
  return {
    id,
    record: projects.find((project) => project.id === id),
    root: isAbsolutePath(root ?? "") ? root : undefined,
  };
}

/** The caller's personal refs that the catalog has brought, the last written first. */
function ownRefs(project: Project, catalog: Catalog, caller: Caller): Ref[] {
  return catalog.refs
    .filter((ref) => ref.project === project.key && ref.name.startsWith(`~${caller.name}/`))
    .filter(({ name }) => branchOfRef(name) !== COMPARED_BRANCH)
    .sort((a, b) => b.snapshot - a.snapshot);
}

/** The personal refs of the caller's checkout, the last written first. */
export function refsOfCheckout({ checkout }: Defaults, project: Project, catalog: Catalog, caller: Caller): Ref[] {
  return ownRefs(project, catalog, caller).filter(({ name }) => name.split("/")[1] === checkout?.name);
}

/** For a caller that names no checkout: the ref that was synced from its directory, or its copy of a branch. */
function ownRefFor({ ref: branch, directory }: Defaults, refs: Ref[]): Ref | undefined {
  const fitting = refs.filter(({ name }) => !branch || branchOfRef(name) === branch);
  const [nearest] = folderKeysFrom(directory).flatMap((key) => fitting.filter((ref) => ref.source.folder_key === key));
  return nearest ?? (branch ? fitting[0] : undefined);
}

/** The ref to read. A caller gets its own copy of its branch, else the team's, else the default ref. */
export function chooseRef(scope: Defaults, project: Project, catalog: Catalog, caller: Caller): Ref | undefined {
  const { ref, checkout } = scope;
  const here = checkout && personalRef(caller, { ...checkout, branch: ref ?? checkout.branch });
  const anywhere = checkout && !ref ? undefined : ownRefFor(scope, ownRefs(project, catalog, caller))?.name;
  const names = ref ? [ref, here, anywhere] : [here, anywhere, checkout?.branch, project.default_ref];
  const refs = catalog.refs.filter((candidate) => candidate.project === project.key);
  return names.map((name) => refs.find((candidate) => candidate.name === name)).find((found) => found !== undefined);
}
