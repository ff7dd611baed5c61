import type { Caller } from "../model/access.ts";
import type { Catalog, Wanted } from "../model/catalog.ts";
import { type Envelope, HiveError, messageOf, toFailure } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { EVERY_PROJECT } from "../model/names.ts";
import type { Services } from "../model/services.ts";
import { parseArguments } from "./arguments.ts";
import { type Connection, Context } from "./context.ts";
import { requireCurrentRef, syncServedFolder } from "./freshness.ts";
import { helpRebuild, mend } from "./mending.ts";
import { watchForNews } from "./news/by-url.ts";
import { takeNotices } from "./notices.ts";
import {
  ALL_PROJECTS,
  chooseProject,
  type Defaults,
  listProjects,
  personalRef,
  settlesProject,
  visibleProjects,
  wantedBy,
  widened,
} from "./scope.ts";
import type { ResultOf, Tool } from "./tool.ts";

/** Room for the envelope's own fields and warnings. */
const ENVELOPE_CHARS = 2000;

/** An index, and then the stored files, may each turn out to be damaged. */
const MAX_REPAIRS = 2;

type Arguments = ReturnType<typeof parseArguments>;

function scopeOf(args: Arguments, defaults: Defaults = {}): Defaults {
  const project = args.project ?? defaults.project;
  // A local client's directory and branch say nothing about another project.
  const { directory, checkout } = defaults.checkout && project !== defaults.project ? ({} as Defaults) : defaults;
  const ref = args.ref ?? defaults.ref;
  return {
    project,
    directory: args.directory ?? directory,
    ref: checkout?.hasOwnStore && ref === checkout.branch ? undefined : ref,
    agent_id: args.agent_id || defaults.agent_id,
    checkout,
  };
}

/** In its repository's own store, a checkout is told its branch's name for the ref that has its edits. */
function namedByBranch(tool: Tool, result: object, { scope: { checkout }, caller }: Context): object {
  const isOwn = checkout?.hasOwnStore && "ref" in result && result.ref === personalRef(caller, checkout);
  return isOwn && tool.scope === "ref" ? { ...result, ref: checkout.branch } : result;
}

function wantedFor(services: Services, args: Arguments, defaults?: Defaults): Wanted {
  const well = typeof args.well === "string" ? args.well : undefined;
  return wantedBy(scopeOf(args, defaults), well, services.clock());
}

/** A call that names an existing project reads that one alone. Only a known caller has the others read. */
async function catalogFor(tool: Tool, args: Arguments, connection: Connection): Promise<Catalog> {
  const { services, caller, defaults } = connection;
  const scope = scopeOf(args, defaults);
  const wanted = wantedFor(services, args, defaults);
  const named = connection.catalog ?? (await services.catalog.lookup(wanted));
  const isEnough = tool.scope === "workspace" || settlesProject(scope, named, caller);
  const needed = isEnough
    ? wanted
    : widened(wanted, caller, scope.project === EVERY_PROJECT ? ALL_PROJECTS : undefined);
  const catalog = isEnough ? named : await services.catalog.lookup(needed);
  return (await helpRebuild(tool, catalog, services)) ? services.catalog.lookup(needed) : catalog;
}

function requireOneProject(tool: Tool, args: Arguments, scope: Defaults): void {
  if (scope.project !== EVERY_PROJECT || tool.scope === "workspace") return;
  if (!tool.acrossProjects) {
    throw new HiveError("invalid", `${tool.name} takes one project. Only search, grep and references take "*".`);
  }
  if (args.ref || args.well) {
    throw new HiveError("invalid", 'With the project "*", each default ref is read whole. Leave out `ref` and `well`.');
  }
}

/**
 * Starts the catalog lookup for a call, so that an interface can share the round trip with authentication. Whatever goes
 * wrong here goes wrong again in `invoke`, which reports it.
 */
export async function prefetch(
  services: Services,
  tool: Tool,
  sent: unknown,
  defaults?: Defaults,
): Promise<Catalog | undefined> {
  try {
    return await services.catalog.lookup(wantedFor(services, parseArguments(tool, sent), defaults));
  } catch {
    return undefined;
  }
}

function requirePermission({ name, roles, scope }: Tool, caller: Caller): void {
  if (!roles.includes(caller.role)) {
    throw new HiveError(
      "forbidden",
      `${name} needs the role ${roles.join(" or ")}, and this token's is ${caller.role}.`,
    );
  }
  // Otherwise the admin of one project could make a token for them all.
  if (caller.projects && scope === "workspace" && roles.every((role) => role === "admin")) {
    throw new HiveError("forbidden", `${name} acts on the whole workspace, and this token is limited to projects.`);
  }
}

/** The one way into every operation. It never throws. `repairs` are those that this call has caused so far. */
export async function invoke<T extends Tool>(
  tool: T,
  sent: unknown,
  connection: Connection,
  repairs: string[] = [],
): Promise<Envelope<ResultOf<T>>> {
  const { services, caller } = connection;
  let named: { project?: string } = {};
  let created: string | undefined;
  try {
    requirePermission(tool, caller);
    const args = parseArguments(tool, sent);
    const scope = scopeOf(args, connection.defaults);
    requireOneProject(tool, args, scope);
    const catalog = await catalogFor(tool, args, connection);
    const chosen = tool.scope === "workspace" ? undefined : chooseProject(scope, catalog, caller);
    const budget = (connection.budget ?? LIMITS.replyChars) - ENVELOPE_CHARS;
    if (chosen) named = { project: chosen.id };
    const context = await syncServedFolder(tool, args, new Context(connection, scope, catalog, chosen, budget));
    await requireCurrentRef(context);

    if (chosen && !chosen.record && tool.scope === "project") {
      const existing = listProjects(visibleProjects(catalog, caller));
      const creates = tool.effect === "write";
      if (creates) {
        chosen.record = await services.catalog.ensureProject(chosen.id, context.now);
        created = `The project "${chosen.id}" is new and was created. ${existing}`;
      }
      context.warn(created ?? `The project "${chosen.id}" does not exist. ${existing}`);
    }

    for (const repair of repairs) context.warn(repair);
    const findNews = watchForNews(tool, context);
    const result = namedByBranch(tool, await tool.run(args, context), context) as ResultOf<T>;
    const warnings = context.warnings.size > 0 ? { warnings: [...context.warnings] } : {};
    const reply = { ...named, ...result, ...(context.truncated && { truncated: true }), ...warnings };
    await findNews();
    const notices = await takeNotices(context, () => budget - JSON.stringify(reply).length);
    return { status: "ok", ...reply, ...(notices.length > 0 && { notices }) };
  } catch (error) {
    const repair = repairs.length < MAX_REPAIRS ? await mend(error, services) : undefined;
    if (repair && tool.effect === "read") {
      return invoke(tool, sent, { ...connection, catalog: undefined }, [...repairs, repair]);
    }
    const report = (cause: unknown): void =>
      services.log({ level: "error", event: "tool_failed", tool: tool.name, cause: messageOf(cause) });
    const failure = toFailure(error, report);
    failure.error = [...repairs, repair ? `${repair} Call again.` : failure.error].join(" ");
    // Only the caller would know otherwise, and a full disk is the operator's to mend.
    if (failure.code === "unavailable" && connection.origin) report(error);
    // The project stays, and a mistyped `directory` may be why the call failed.
    return { ...failure, ...(created && { error: `${failure.error} ${created}` }), ...named };
  }
}
