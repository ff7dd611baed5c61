import type { Agent, Caller } from "../model/access.ts";
import type { Activity } from "../model/activity.ts";
import { type Catalog, isDirty, type Project, type Ref } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { isPersonalRef } from "../model/names.ts";
import type { Services } from "../model/services.ts";
import { iso } from "../model/time.ts";
import type { Well } from "../model/wells.ts";
import { type Located, locate, type Place } from "./links.ts";
import { type ChosenProject, chooseRef, type Defaults, listProjects, visibleProjects } from "./scope.ts";

/** What a door knows about a call before it reads the arguments. */
export interface Connection {
  services: Services;
  caller: Caller;
  defaults?: Defaults;
  /** The workspace's own address, for links to its pages. */
  origin?: string;
  /** The characters of JSON that a result may take, where the door has less room than most. */
  budget?: number;
  /** The catalog for this very call, when the door fetched it together with the credential. */
  catalog?: Catalog;
}

/** The fields with which every reply about code names what it read. */
export interface Reading {
  ref: string;
  commit: string | null;
  /** Set when the files are not exactly that commit's. */
  dirty?: boolean;
}

/** One call's surroundings: who asks, about which project and ref, and when. Nothing here costs a round trip. */
export class Context {
  readonly services: Services;
  readonly caller: Caller;
  readonly agent: Agent;
  readonly now: number;
  readonly warnings = new Set<string>();
  /** Whether something was left out that no cursor leads to. */
  truncated = false;

  constructor(
    readonly connection: Connection,
    /** The call's scope arguments over the connection's defaults. */
    readonly scope: Defaults,
    readonly catalog: Catalog,
    readonly chosen: ChosenProject | undefined,
    readonly budget: number,
  ) {
    this.services = connection.services;
    this.caller = connection.caller;
    this.now = connection.services.clock();
    const id = scope.agent_id || undefined;
    this.agent = { token: this.caller.name, id, label: id ? `${this.caller.name}/${id}` : this.caller.name };
  }

  /** The project's id, whether or not it exists yet. */
  get projectId(): string {
    if (!this.chosen) throw new Error("A tool with the scope `workspace` has no project");
    return this.chosen.id;
  }

  get projects(): Project[] {
    return visibleProjects(this.catalog, this.caller);
  }

  get project(): Project {
    if (this.chosen?.record) return this.chosen.record;
    const advice = `Index it with \`kairos ingest\`, or pass another \`project\`. ${listProjects(this.projects)}`;
    throw new HiveError("not_found", `There is no project "${this.projectId}". ${advice}`);
  }

  /** The ref being read, if there is one. */
  findRef(): Ref | undefined {
    const project = this.chosen?.record;
    return project && chooseRef(this.scope, project, this.catalog, this.caller);
  }

  /** The ref being read. It stays the same snapshot for the whole call. */
  get ref(): Ref {
    const { id, default_ref } = this.project;
    const { ref: asked, checkout } = this.scope;
    const ref = this.findRef();
    if (!ref && asked) {
      throw new HiveError("not_found", `The project "${id}" has no ref "${asked}". kairos_status lists its refs.`);
    }
    if (!ref) {
      throw new HiveError("not_found", `The project "${id}" has no default ref yet. Run \`kairos ingest\` in it.`);
    }
    // The files are as this ref has them, whatever its name or age.
    if (checkout?.digest) return ref;
    if (!checkout && isPersonalRef(ref.name) && ref.name !== asked) {
      this.warn(`This is your checkout as it was last synced, at ${iso(ref.indexed_at)}. Later edits are missing.`);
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
    const { name, source } = this.ref;
    return { ref: name, commit: source.commit ?? null, ...(isDirty(source) && { dirty: true }) };
  }

  get activeWell(): Well | undefined {
    const { key } = this.project;
    return this.catalog.activeWells.find(({ token, well }) => token === this.caller.name && well.project === key)?.well;
  }

  locate(place: Place, ref = this.ref): Located {
    return locate({ project: this.projectId, ref, root: this.chosen?.root, origin: this.connection.origin }, place);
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

  /** Marks the reply as truncated, and says what it lacks. */
  leaveOut(warning: string): void {
    this.truncated = true;
    this.warn(warning);
  }
}
