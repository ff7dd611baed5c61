import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Progress } from "../indexing/upload/delivery.ts";
import type { Send } from "../indexing/upload/send.ts";
import { FIRST_ADMIN } from "../model/access.ts";
import { type Envelope, type Failure, HiveError, messageOf, toFailure, unwrap } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { EVERY_PROJECT } from "../model/names.ts";
import { fromFileUrl } from "../model/paths.ts";
import type { Environment, Services } from "../model/services.ts";
import type { Database } from "../stores/libsql/database.ts";
import { createServices } from "../stores/services.ts";
import { parseArguments, type ScopeArguments } from "../tools/arguments.ts";
import { invoke } from "../tools/invoke.ts";
import type { Defaults } from "../tools/scope.ts";
import { sweep } from "../tools/sweep.ts";
import type { Declaration, ResultOf, Tool } from "../tools/tool.ts";
import { fileHashes } from "../tools/upload/hashes.ts";
import { uploadStanding } from "../tools/upload/standing.ts";
import { savedToken } from "./credentials.ts";
import type { Server } from "./http-transport.ts";
import { serverUrlSchema } from "./settings.ts";
import { dropGoneCheckouts, rememberCheckout } from "./store/checkouts.ts";
import { Databases } from "./store/databases.ts";
import { adoptStrays } from "./store/strays.ts";
import { callBesideFiles } from "./sync/beside-files.ts";
import { withWarnings } from "./sync/follower.ts";
import { IdleSync } from "./sync/idle.ts";
import { Sync, type SyncOptions } from "./sync/sync.ts";
import { warmUpDetached } from "./warm-up.ts";
import { findWorkspace, isInUse, type Workspace, workspaceAt } from "./workspace.ts";

/** A workspace that is never served has no timer, so now and then a sync clears up the snapshots that edits leave. */
const UPLOADS_PER_SWEEP = 17;
const SWEEP_ROUNDS = 4;
/** A smaller sync is over before a progress bar could be read. */
const FILES_WORTH_PROGRESS = 100;

/** Where a call goes. */
interface Route {
  /** The working copy that it is about. */
  checkout: Workspace;
  /** The workspace whose settings and data it uses. */
  stores: Workspace;
  args: unknown;
  /** Set for a step of a larger job, whose reply no agent reads. */
  quiet?: boolean;
  budget?: number;
}

interface Manner extends Pick<Server, "isAwaited"> {
  agent_id?: string;
  /** The state of the files that the ref must have. */
  digest?: string;
}

export interface SessionOptions extends SyncOptions {
  cwd?: string;
  env?: Environment;
  /** From `--url`; it wins over `KAIROS_URL`. */
  url?: string;
  /** Supplies the token for that URL in place of `KAIROS_TOKEN`. */
  token?: () => Promise<string>;
  /** Works on the workspace's own stores, whatever server is configured. */
  direct?: boolean;
  agent_id?: string;
  budget?: number;
  onProgress?(progress: Progress): void;
}

/** All that a session knows of a `LocalTool`, which is given the session in turn. */
interface RunsHere extends Declaration {
  local: true;
  run(args: Record<string, unknown>, session: Session, onProgress?: SessionOptions["onProgress"]): Promise<object>;
}

/** A local client has nothing to hide from its user, so even an unexpected error keeps its own words. */
export function localFailure(error: unknown): Failure {
  return toFailure(error instanceof HiveError ? error : new HiveError("internal", messageOf(error)), () => {});
}

/** A local client: it finds the workspace, then calls operations in this process or on the workspace's server. */
export class Session {
  #cwd?: string;
  readonly env: Environment;
  readonly #sync: Sync;
  #idle?: IdleSync;
  readonly #databases: Databases;
  /** The roots whose stray stores have been looked for. */
  readonly #adopted = new Set<string>();

  constructor(readonly options: SessionOptions = {}) {
    this.#cwd = options.cwd;
    this.env = options.env ?? process.env;
    this.#databases = new Databases(this.env);
    this.#sync = new Sync(this.env, options);
  }

  /** Where the workspace is looked for, and what relative paths start from. `kairos_init` moves it. */
  get cwd(): string {
    return this.#cwd ?? process.cwd();
  }

  set cwd(folder: string) {
    this.#cwd = folder;
  }

  /** Looked up for every call, since a long-lived session sees the branch change. */
  async workspace(from = this.cwd): Promise<Workspace> {
    return this.#settled(await findWorkspace(from));
  }

  /** The workspace whose root is exactly this folder. */
  async workspaceAt(root: string): Promise<Workspace> {
    return this.#settled(await workspaceAt(root));
  }

  /** Where the index is the repository's own, it is in its place, and knows the project's id. */
  async #settled(workspace: Workspace): Promise<Workspace> {
    const { root, git, store } = workspace;
    if (this.isShared(workspace)) return workspace;
    if (git && !this.#adopted.has(root)) {
      const hadStrays = await adoptStrays(git, store);
      this.#adopted.add(root);
      if (hadStrays) return this.workspaceAt(root);
    }
    return { ...workspace, project: store.project };
  }

  /** The workspace of a call's `directory`, if that is a folder on this machine. */
  async workspaceOf(directory: unknown): Promise<Workspace | undefined> {
    if (typeof directory !== "string" || directory.trim() === "") return undefined;
    const folder = resolve(this.cwd, fromFileUrl(directory.trim()));
    const found = await stat(folder).catch(() => undefined);
    return found?.isDirectory() ? this.workspace(folder) : undefined;
  }

  /** The server in use, if any. A cloned kairos.toml may name any URL, so `KAIROS_TOKEN` never goes to that one. */
  server(workspace: Workspace): Server | undefined {
    const given = this.options.url || this.env.KAIROS_URL;
    if (this.options.direct || !(given || workspace.url)) return undefined;
    const url = given ? serverUrlSchema.safeParse(given.trim()).data : workspace.url;
    if (!url)
      throw new HiveError("invalid", "--url or KAIROS_URL must be an http or https URL, with no name or password.");
    const token = async (): Promise<string> => {
      const found = (given && this.env.KAIROS_TOKEN?.trim()) || savedToken(url, this.env);
      if (found && /^[!-~]+$/.test(found)) return found;
      const advice = given ? "Set KAIROS_TOKEN, or run" : "KAIROS_TOKEN is not sent to a URL from kairos.toml. Run";
      throw new HiveError("unauthorized", `There is no usable token for ${url}. ${advice} \`kairos login ${url}\`.`);
    };
    return { url, token: (given && this.options.token) || token };
  }

  /** The database that `LIBSQL_URL` names, else the repository's own file. */
  databaseUrl({ store }: Workspace): string {
    return this.#databases.urlOf(store);
  }

  database({ store }: Workspace): Promise<Database> {
    return this.#databases.open(store);
  }

  async services(workspace: Workspace): Promise<Services> {
    // Only a session that watches is meant to last.
    const handOver = this.options.watches ? undefined : warmUpDetached;
    return createServices(await this.database(workspace), { env: this.env, handOver });
  }

  /** Whether others use the same index: it is a server's, or the one that `LIBSQL_URL` names. */
  isShared(workspace: Workspace): boolean {
    const url = this.options.url || this.env.KAIROS_URL || workspace.url;
    return Boolean(this.env.LIBSQL_URL || (url && !this.options.direct));
  }

  /** Whether there is anything to call. An unmarked folder gets no store from a mere read. */
  isSetUp(workspace: Workspace): boolean {
    return this.isShared(workspace) || isInUse(workspace);
  }

  /** Calls any tool. One that reads code answers from the files as they are now. It never throws. */
  async call<T extends Tool | RunsHere>(
    tool: T,
    args: unknown = {},
    onProgress?: SessionOptions["onProgress"],
    budget = this.options.budget,
  ): Promise<Envelope<ResultOf<T>>> {
    try {
      const result =
        "local" in tool
          ? { status: "ok", ...(await tool.run(parseArguments(tool, args), this, onProgress)) }
          : await this.#follow({ ...(await this.#route(await this.workspace(), args)), budget }, tool, onProgress);
      return result as Envelope<ResultOf<T>>;
    } catch (error) {
      return localFailure(error);
    }
  }

  /** From now on, edits are synced once the files rest. It does not keep the process alive. */
  syncWhenIdle(): IdleSync {
    const routeTo = async (directory: string): Promise<Route> => ({
      ...(await this.#route(await this.workspace(), { directory })),
      quiet: true,
    });
    this.#idle ??= new IdleSync({
      roots: async () => [...new Set([(await this.workspace()).root, ...this.#sync.roots])],
      unsent: async (root) => {
        const { checkout, stores } = await routeTo(root);
        return this.isSetUp(stores) ? this.#sync.unsent(checkout, stores, this.isShared(stores)) : undefined;
      },
      // Any read of a project syncs. This one is small, and never a reason for a first ingest.
      sync: async (root) => void (await this.#follow(await routeTo(root), uploadStanding)),
    });
    return this.#idle;
  }

  /** For a local tool that makes many calls in one workspace. Nothing is synced, and a failure is thrown. */
  sender(workspace: Workspace, agent_id?: string, { quiet = true } = {}): Send {
    return async (tool, args) => {
      const reply = await this.#operate({ ...(await this.#route(workspace, args)), quiet }, tool, { agent_id });
      return unwrap(reply as Envelope<ResultOf<typeof tool>>);
    };
  }

  async #route(here: Workspace, sent: unknown): Promise<Route> {
    const scope = { ...(sent as ScopeArguments) };
    const there = await this.workspaceOf(scope.directory);
    if (!there) return { checkout: here, stores: here, args: sent };
    // Links start from the root, also for an agent that works in a subfolder.
    const args = (scope.project || there.project) === there.project ? { ...scope, directory: there.root } : sent;
    // A folder with no settings or data of its own uses this session's.
    const hasOwn = isInUse(there) || !this.isSetUp(here);
    return { checkout: there, stores: hasOwn ? there : here, args };
  }

  async #follow(route: Route, tool: Tool, onProgress?: SessionOptions["onProgress"]): Promise<Envelope<object>> {
    const { checkout, stores } = route;
    if (!this.isSetUp(stores)) {
      if (!this.#sync.mayIndex(stores)) return this.#operate(route, tool);
      // This makes the store, as `kairos init` would.
      await (await this.services(stores)).catalog.ensureProject(stores.project, Date.now());
    }
    const isShared = this.isShared(stores);
    const args: Record<string, unknown> = { ...(route.args as object) };
    if (!isShared) {
      // The next call tries again, and reports a store that cannot be opened.
      await dropGoneCheckouts(stores, () => this.services(stores)).catch(() => {});
      if (args.project === EVERY_PROJECT) return this.#acrossOwnStore(route, tool);
    }
    const isOnServer = this.server(stores) !== undefined;
    // A command opens its database while git looks at the files. The call reports a failure to open it.
    if (!isOnServer && this.#databases.isEmpty) setImmediate(() => this.database(stores).catch(() => {}));
    const showIfLong = (progress: Progress): void => {
      if (progress.totalFiles >= FILES_WORTH_PROGRESS) this.options.onProgress?.(progress);
    };
    return this.#sync.answer({
      ...{ tool, args, workspace: checkout, stores, isShared },
      isRemote: isOnServer || (isShared && !this.env.LIBSQL_URL?.startsWith("file:")),
      callWith: (other, digest) => this.#operate({ ...route, args: { ...args, ...other } }, tool, { digest }),
      call: (digest) => {
        if (!digest) return this.#operate(route, tool);
        const budget = route.budget ?? this.options.budget ?? LIMITS.replyChars;
        const call = (args: unknown): Promise<Envelope<object>> => this.#operate({ ...route, args }, tool, { digest });
        return callBesideFiles({ root: checkout.root, tool, args, budget }, call);
      },
      send: async (step, sent) => {
        const reply = await this.#operate({ ...route, args: sent, quiet: true, budget: undefined }, step, {
          isAwaited: true,
        });
        return unwrap(reply as Envelope<ResultOf<typeof step>>);
      },
      onSynced: (upload) => {
        if (!isOnServer && upload % UPLOADS_PER_SWEEP === 0) setTimeout(() => this.#sweep(stores));
      },
      onProgress: onProgress ?? showIfLong,
    });
  }

  /** It reads each default ref, and one of them may be this checkout's branch. */
  async #acrossOwnStore(route: Route, tool: Tool): Promise<Envelope<object>> {
    const here = await this.#follow({ ...route, args: { limit: 1 }, quiet: true }, fileHashes);
    const warning = 'With the project "*", uncommitted edits here are not read. Leave it out to read them.';
    return withWarnings(await this.#operate(route, tool), "dirty" in here ? [warning] : []);
  }

  /** Nobody waits for it, and the next one does what a failed one left. */
  async #sweep(stores: Workspace): Promise<void> {
    try {
      await sweep(await this.services(stores), SWEEP_ROUNDS);
    } catch {}
  }

  async #operate(
    { checkout: from, stores, args, quiet, budget = this.options.budget }: Route,
    tool: Tool,
    how: Manner = {},
  ): Promise<Envelope<object>> {
    const { agent_id = this.options.agent_id, digest, isAwaited } = how;
    const checkout = { ...from.checkout, digest, hasOwnStore: !this.isShared(stores) };
    const defaults: Defaults = { project: from.project, directory: from.root, checkout, agent_id, quiet };
    const server = this.server(stores);
    if (server) {
      const { callServer } = await import("./http-transport.ts");
      return callServer({ ...server, isAwaited }, tool, args, defaults, budget);
    }
    if (!tool.idempotent && !this.isSetUp(stores)) {
      throw new HiveError(
        "not_found",
        `${this.cwd} is not in a workspace. Run \`kairos init\` or \`kairos ingest\` there, or set KAIROS_URL.`,
      );
    }
    const services = await this.services(stores);
    if (checkout.hasOwnStore && tool.name === "kairos_upload_begin") rememberCheckout({ ...from, store: stores.store });
    return invoke(tool, args, { services, caller: FIRST_ADMIN, defaults, budget });
  }
}
