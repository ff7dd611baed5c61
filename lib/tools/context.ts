import type { Agent, Caller } from "../model/access.ts";
import type { Activity } from "../model/activity.ts";
import { type Catalog, isDirty, type Project, type Ref } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { EVERY_PROJECT, isPersonalRef } from "../model/names.ts";
import type { News } from "../model/notices.ts";
import type { Services } from "../model/services.ts";
import { iso } from "../model/time.ts";
import type { Well } from "../model/wells.ts";
import { type Located, locate, type Place } from "./links.ts";
import { mayReadText, privateText, type Reader, readableCatalog, readableStore } from "./privacy.ts";
import {
  ALL_PROJECTS,
  type ChosenProject,
  chooseRef,
  type Defaults,
  listProjects,
  visibleProjects,
  wantedBy,
  widened,
} from "./scope.ts";

/** What an interface knows about a call before it reads the arguments. */
export interface Connection {
  services: Services;
  caller: Caller;
  defaults?: Defaults;
  /** The workspace's own address, for links to its pages. */
  origin?: string;
  /** The characters of JSON that a result may take, where the interface has less room than most. */
  budget?: number;
  /** Lets work go on after the reply, on a runtime that would otherwise end it. */
  keepAlive?(work: Promise<unknown>): void;
  /** The catalog for this very call, when the interface fetched it together with the credential. */
  catalog?: Catalog;
}

/** The fields with which every reply about code names what it read. */
export interface Reading {
  ref: string;
  commit: string | null;
  /** Set when the files are not exactly that commit's. */
  dirty?: boolean;
}

export function readingOf({ name, source }: Ref): Reading {
  return { ref: name, commit: source.commit ?? null, ...(isDirty(source) && { dirty: true }) };
}

/** One call's surroundings: who asks, about which project and ref, and when. No getter here costs a round trip. */
export class Context {
  /** Neither its catalog store nor `catalog` has the refs whose text is not the caller's to read. */
  readonly services: Services;
  readonly catalog: Catalog;
  readonly caller: Caller;
  readonly agent: Agent;
  readonly now: number;
  readonly warnings = new Set<string>();
  /** What the call has found for its own agent; see `notify`. */
  readonly news: News[] = [];
  /** Whether something was left out that no cursor leads to. */
  truncated = false;
  readonly #reader: Reader;
  readonly #wholeCatalog: Catalog;
  #isOutlineOnly = false;

  constructor(
    readonly connection: Connection,
    /** The call's scope arguments over the connection's defaults. */
    readonly scope: Defaults,
    catalog: Catalog,
    readonly chosen: ChosenProject | undefined,
    readonly budget: number,
  ) {
    const { services, caller } = connection;
    this.caller = caller;
    this.#reader = { caller, checkout: scope.checkout };
    this.#wholeCatalog = catalog;
    this.catalog = readableCatalog(this.#reader, catalog);
    this.services = { ...services, catalog: readableStore(this.#reader, services.catalog, catalog.projects) };
    this.now = connection.services.clock();
    const id = scope.agent_id || undefined;
    this.agent = { token: this.caller.name, id, label: id ? `${this.caller.name}/${id}` : this.caller.name };
  }

  /** The project's id, whether or not it exists yet. */
  get projectId(): string {
    if (!this.chosen) throw new Error("A tool with the scope `workspace` has no project");
    return this.chosen.id;
  }

  /** The caller's projects that the catalog has. When the chosen one does not exist, that is enough for a message. */
  get projects(): Project[] {
    return visibleProjects(this.catalog, this.caller);
  }

  /** Every project that the caller can see, with its default ref. This may take a round trip. */
  async allProjects(): Promise<Pick<Catalog, "projects" | "refs">> {
    const wanted = widened(wantedBy({}, undefined, this.now), this.caller, ALL_PROJECTS);
    const catalog = this.catalog.hasEveryProject ? this.catalog : await this.services.catalog.lookup(wanted);
    return { projects: visibleProjects(catalog, this.caller), refs: catalog.refs };
  }

  /** The ids of the first `most` projects that the caller can see. */
  projectIds(most = ALL_PROJECTS): Promise<string[]> {
    const { projects } = this.caller;
    return this.services.catalog.projectIds(projects ?? [], projects ? 0 : most);
  }

  get isAcrossProjects(): boolean {
    return this.chosen?.id === EVERY_PROJECT;
  }

  /** The ref being read or, across projects, the default ref of each in order of id. */
  get refs(): Ref[] {
    if (!this.isAcrossProjects) return [this.ref];
    const refs = this.projects.flatMap(({ key, default_ref }) =>
      this.catalog.refs.filter(({ project, name }) => project === key && name === default_ref),
    );
    if (refs.length === 0) this.warn("No project that this token can see has been indexed.");
    return refs;
  }

  /** The id of the project that a ref is in. */
  projectOf(ref: Ref): string {
    return this.catalog.projects.find(({ key }) => key === ref.project)?.id ?? this.projectId;
  }

  /** The fields with which one result names where it is from, where the reply as a whole cannot. */
  whereFrom(ref: Ref): { project?: string } & Partial<Reading> {
    return ref.project === this.chosen?.record?.key ? {} : { project: this.projectOf(ref), ...readingOf(ref) };
  }

  /** Says so if one of these indexes is being filled again. */
  warnIfStale(...names: string[]): void {
    const isStale = this.refs.some(({ unfinished }) => unfinished.some((name) => names.includes(name)));
    if (isStale) this.warn("The index is being rebuilt, so this may miss or misrank results. kairos_grep misses none.");
  }

  get project(): Project {
    if (this.chosen?.record) return this.chosen.record;
    const advice = `Index it with \`kairos ingest\`, or pass another \`project\`. ${listProjects(this.projects)}`;
    throw new HiveError("not_found", `There is no project "${this.projectId}". ${advice}`);
  }

  mayReadText(ref: Ref): boolean {
    return mayReadText(this.#reader, ref, this.catalog.projects);
  }

  requireText(ref: Ref): void {
    if (!this.mayReadText(ref)) throw privateText(ref.name);
  }

  /** The project's refs, newest first, with private ones. Of those, show only paths, names and signatures. */
  async everyRef(names?: string[]): Promise<Ref[]> {
    const project = this.chosen?.record;
    return project ? this.connection.services.catalog.refs(project.key, names) : [];
  }

  /** Lets the ref being read be a private one, for a tool that shows only paths, names and signatures. */
  outlineOnly(): void {
    this.#isOutlineOnly = true;
  }

  /** The ref being read, if there is one. */
  findRef(): Ref | undefined {
    const project = this.chosen?.record;
    const ref = project && chooseRef(this.scope, project, this.#wholeCatalog, this.caller);
    return ref && (this.#isOutlineOnly || this.mayReadText(ref)) ? ref : undefined;
  }

  /** The ref being read. It stays the same snapshot for the whole call. */
  get ref(): Ref {
    const { key, id, default_ref } = this.project;
    const { ref: asked, checkout } = this.scope;
    const ref = this.findRef();
    if (!ref && asked) {
      if (this.#wholeCatalog.refs.some(({ project, name }) => project === key && name === asked))
        throw privateText(asked);
      throw new HiveError("not_found", `The project "${id}" has no ref "${asked}". kairos_status lists its refs.`);
    }
    if (!ref) {
      throw new HiveError("not_found", `The project "${id}" has no default ref yet. Run \`kairos ingest\` in it.`);
    }
    // The files are as this ref has them, whatever its name or age.
    if (checkout?.digest) return ref;
    const { unfinished } = ref.source;
    // A client that has the files says so itself.
    if (unfinished && !checkout)
      this.warn(`This is from ${unfinished.files} of ${unfinished.totalFiles} files: indexing is not done.`);
    if (!checkout && isPersonalRef(ref.name) && ref.name !== asked) {
      const synced = `This is your checkout as it was last synced, at ${iso(ref.indexed_at)}, without later edits.`;
      this.warn(default_ref && !asked ? `${synced} For the team's code, pass the ref "${default_ref}".` : synced);
    }
    if (!asked && checkout && ref.name === default_ref && checkout.branch !== default_ref) {
      this.warn(`The branch "${checkout.branch}" is not indexed, so this is from "${default_ref}".`);
    }
    const shared = this.catalog.refs.find(({ project, name }) => project === ref.project && name === checkout?.branch);
    if (!asked && shared && shared.indexed_at > ref.indexed_at) {
      this.warn(`This is your own copy, and "${shared.name}" has been indexed since. Ingest again, or pass that ref.`);
    }
    return ref;
  }

  get reading(): Reading {
    return this.isAcrossProjects ? { ref: "default", commit: null } : readingOf(this.ref);
  }

  get activeWell(): Well | undefined {
    const { key } = this.project;
    return this.catalog.activeWells.find(({ token, well }) => token === this.caller.name && well.project === key)?.well;
  }

  locate(place: Place, ref = this.ref): Located {
    const root = ref.project === this.chosen?.record?.key ? this.chosen.root : undefined;
    return locate({ project: this.projectOf(ref), ref, root, origin: this.connection.origin }, place);
  }

  /** A line for the activity log, done by this agent now. */
  activity(action: string, subject: string, detail = ""): Activity {
    const { token: actor, id: agent_id } = this.agent;
    return { project: this.chosen?.id, actor, agent_id, action, subject, detail, at: this.now };
  }

  /** Adds to the reply's `warnings`. */
  warn(message: string): void {
    this.warnings.add(message);
  }

  /** Adds to the reply's `notices`, unless this agent has heard news with that key. */
  notify(news: News): void {
    this.news.push(news);
  }

  /** Marks the reply as truncated, and says what it lacks. */
  leaveOut(warning: string): void {
    this.truncated = true;
    this.warn(warning);
  }
}
