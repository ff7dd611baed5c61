import { READERS } from "../model/access.ts";
import type { Ref } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { isPersonalRef } from "../model/names.ts";
import { Context } from "./context.ts";
import { personalRef, refsOfCheckout, wantedBy } from "./scope.ts";
import type { Declaration } from "./tool.ts";
import { type Standing, standingOf } from "./upload/standing.ts";

/** What a client is told when the ref that it would read is not as its files are. */
export interface Behind extends Standing {
  /** The ref that would be read. There is none before the first ingest. */
  ref?: Pick<Ref, "name" | "snapshot" | "source">;
}

/** Whether a call's answer is about code, so that the index has to match the files first. */
export function readsCode({ scope }: Declaration, { anchors }: Record<string, unknown>): boolean {
  return scope === "ref" || (anchors !== undefined && anchors !== null);
}

/**
 * Whether a call's answer may tell the state of anchors, or of work in progress. It is worth a sync,
 * and not a first ingest. Any read of a project may, so that a new tool cannot forget to say so.
 */
export function mayMentionCode({ scope, effect, recordsWork = false }: Declaration): boolean {
  return recordsWork || (effect === "read" && scope === "project");
}

/**
 * A client sends the digest of its files with each read, so an index that is up to date costs no
 * round trip to check. This refuses the call, before it has done anything, when the ref has another
 * digest.
 */
export async function requireCurrentRef(context: Context): Promise<void> {
  const { scope, chosen, catalog, caller } = context;
  const { checkout } = scope;
  if (!checkout?.digest || !chosen || !READERS.includes(caller.role)) return;
  const ref = context.findRef();
  // A remote read takes a checkout's last written ref for the branch that it is on.
  const [last] = chosen.record ? refsOfCheckout(scope, chosen.record, catalog, caller) : [];
  const isOfBranch = ref && (isPersonalRef(ref.name) || ref.name === checkout.branch);
  if (isOfBranch && ref.source.digest === checkout.digest && (!last || last === ref)) return;
  const behind: Behind = {
    ...(await standingOf(context)),
    ref: ref && { name: ref.name, snapshot: ref.snapshot, source: ref.source },
  };
  throw new HiveError("conflict", "The index is not as the files are. Sync, then read again.", { behind });
}

/**
 * On `kairos serve`, brings the index up to date with the served folder. Admins and the folder's own
 * agent then read as its checkout, unless they have one of their own. Others see only its commits.
 */
export async function syncServedFolder(
  tool: Declaration,
  args: Record<string, unknown>,
  context: Context,
): Promise<Context> {
  const { connection, services, caller, scope, chosen, budget, now } = context;
  const folder = services.servedFolder;
  if (!folder || chosen?.id !== folder.project || scope.checkout) return context;
  if (!readsCode(tool, args) && !mayMentionCode(tool)) return context;
  const { checkout, warnings } = await folder.sync();

  const found = context.findRef()?.name ?? "";
  const isElsewhere = isPersonalRef(found) && !found.startsWith(personalRef(caller, { ...checkout, branch: "" }));
  const isInFolder = (caller.role === "admin" || caller.name === folder.agent) && !isElsewhere;
  const synced = { ...scope, project: chosen.id, ...(isInFolder && { checkout }) };
  const well = typeof args.well === "string" ? args.well : undefined;
  const catalog = await connection.services.catalog.lookup(wantedBy(synced, well, now));
  const current = new Context(connection, synced, catalog, chosen, budget);
  if (isInFolder && !scope.ref && readsCode(tool, args)) for (const warning of warnings) current.warn(warning);
  return current;
}
