import { createContext, useContext } from "hono/jsx";
import type { Caller } from "../../model/access.ts";
import { type Envelope, HiveError, type Success, unwrap } from "../../model/errors.ts";
import { encodePath } from "../../model/paths.ts";
import { projectList } from "../../tools/admin/projects.ts";
import type { Connection } from "../../tools/context.ts";
import { invoke } from "../../tools/invoke.ts";
import type { ArgsOf, ResultOf, Tool } from "../../tools/tool.ts";

/** A page has room for the largest file that is indexed, and for what is shown beside it. */
const PAGE_BUDGET = 32_000_000;
/** People's changes read as `ann/web`, and a person keeps their own claims from one page to the next. */
const AGENT_ID = "web";

export type Query = Record<string, string | number | null | undefined>;

/** What a form or an address holds. */
export type Fields = Record<string, string | undefined>;

/** Forms and addresses hold only text, which `invoke` converts and checks. */
type Sent<T> = { [Name in keyof ArgsOf<T> | "project" | "ref"]?: unknown };

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function projectPage(project: string, page = ""): string {
  return `/p/${encodeURIComponent(project)}${page && `/${page}`}`;
}

export function sourcePage(path: string): string {
  return `source${path && `/${encodePath(path)}`}`;
}

export interface Visitor {
  connection: Connection;
  /** The ids of the projects that the caller may see. */
  projects: string[];
  /** What each form must send back. Absent with a bearer header, which no other site can make a browser send. */
  csrf?: string;
}

/** One signed-in request for a page: who asks, about which project, and the way to the operations. */
export class Visit {
  readonly caller: Caller;
  readonly now: number;
  readonly query: Fields;
  /** What the operations had to say besides their results. */
  readonly warnings = new Set<string>();

  /** Empty on the pages that belong to no project. */
  project = "";
  /** Set when the form that was sent clashed with someone else's edit, and is being shown again. */
  clashed = false;
  #defaultRefs = new Map<string, string | null>();

  constructor(
    readonly visitor: Visitor,
    readonly url: URL,
    /** Empty unless a form was sent. */
    readonly form: Fields,
  ) {
    this.caller = visitor.connection.caller;
    this.now = visitor.connection.services.clock();
    this.query = Object.fromEntries([...url.searchParams].filter(([, value]) => value.trim() !== ""));
  }

  /** How this person appears as a holder or an author. */
  get agent(): string {
    return `${this.caller.name}/${AGENT_ID}`;
  }

  /** The address at which people and agents reach this server. */
  get origin(): string {
    return this.visitor.connection.origin ?? this.url.origin;
  }

  get managesAccounts(): boolean {
    return this.caller.role === "admin" && !this.caller.projects;
  }

  may(tool: Tool): boolean {
    return tool.roles.includes(this.caller.role);
  }

  /** For a page that shows a failure in place. */
  async attempt<T extends Tool>(tool: T, args: Sent<T> = {}): Promise<Envelope<ResultOf<T>>> {
    if (!this.may(tool)) {
      throw new HiveError("forbidden", `A ${this.caller.role} may not do that. Ask an admin for another role.`);
    }
    const envelope = await invoke(tool, { ref: this.query.ref, ...args }, this.#connection());
    for (const warning of (envelope as Success).warnings ?? []) this.warnings.add(warning);
    return envelope;
  }

  /** A failure becomes the error page. */
  async call<T extends Tool>(tool: T, args: Sent<T> = {}): Promise<Success<ResultOf<T>>> {
    const envelope = await this.attempt(tool, args);
    // A link outlives the branch that it names. The error page offers the default ref, if that would help.
    if (envelope.status === "error" && envelope.code === "not_found" && tool.scope === "ref" && this.query.ref) {
      const onDefault = await invoke(tool, { ...args, ref: undefined }, this.#connection());
      envelope.is_on_default_ref = onDefault.status === "ok";
    }
    return unwrap(envelope);
  }

  #connection(): Connection {
    const defaults = { project: this.project || undefined, agent_id: AGENT_ID, quiet: true };
    return { ...this.visitor.connection, defaults, budget: PAGE_BUDGET };
  }

  /** A page that may show results from other projects calls this before it is drawn. */
  async readDefaultRefs(): Promise<void> {
    const { projects } = await this.call(projectList);
    this.#defaultRefs = new Map(projects.map(({ id, default_ref }) => [id, default_ref]));
  }

  /**
   * For links to a result from across projects, which is on its project's default ref. They must name that ref, since
   * a served folder would otherwise show its own files at those lines.
   */
  inProject(project: string | undefined): Visit {
    if (project === undefined) return this;
    const url = new URL(withQuery("/", { ref: this.#defaultRefs.get(project) }), this.url);
    return Object.assign(new Visit(this.visitor, url, {}), { project });
  }

  /** A page of this project. Every page passes on the ref being read, even one that shows no code. */
  to(page: string, query: Query = {}): string {
    return withQuery(projectPage(this.project, page), { ...query, ref: query.ref ?? this.query.ref });
  }

  toSource(path: string, line?: number, ref?: string): string {
    return this.to(sourcePage(path), { ref }) + (line ? `#L${line}` : "");
  }

  toTask(id: string, action = ""): string {
    return this.to(`tasks/${encodeURIComponent(id)}${action && `/${action}`}`);
  }

  /** The address of a memory's forms. */
  toMemory(id: string, action = ""): string {
    return this.to(`memory/${encodeURIComponent(id)}${action && `/${action}`}`);
  }

  /** This page, with some of its query changed. */
  here(changes: Query = {}): string {
    return withQuery(this.url.pathname, { ...this.query, ...changes });
  }
}

declare module "hono" {
  /** What `requireVisitor` gives every signed-in page. */
  interface ContextVariableMap {
    visit: Visit;
  }
}

export const CurrentVisit = createContext<Visit | undefined>(undefined);

export function useVisit(): Visit {
  const visit = useContext(CurrentVisit);
  if (!visit) throw new Error("This part needs a signed-in page around it");
  return visit;
}
