import { FIRST_ADMIN, MEMBERS, READERS } from "../model/access.ts";
import type { Ref } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { isPersonalRef } from "../model/names.ts";
import { Context } from "./context.ts";
import { ownRefs, wantedBy } from "./scope.ts";
import type { Declaration } from "./tool.ts";

/** What a client is told when the ref that it would read is not as its files are. */
export interface Behind {
  /** The ref that would be read. There is none before the first ingest. */
  ref?: Pick<Ref, "name" | "snapshot" | "source">;
  project_exists: boolean;
  may_write: boolean;
}

/** Whether a call's answer is about code, so that the index has to match the files first. */
export function readsCode({ scope }: Declaration, { anchors }: Record<string, unknown>): boolean {
  return scope === "ref" || (anchors !== undefined && anchors !== null);
}

/**
 * Whether a call's answer may tell the state of anchors. It is worth a sync, and not a first
 * ingest.
 */
export function showsAnchors({ toolset, effect }: Declaration): boolean {
  return effect === "read" && (toolset === "board" || toolset === "memory");
}

/**
 * A client sends the digest of its files with each read, so an index that is up to date costs no
 * round trip to check. This refuses the call, before it has done anything, when the ref has another
 * digest.
 */
export function requireCurrentRef(context: Context): void {
  const { scope, chosen, catalog, caller } = context;
  const { checkout } = scope;
  if (!checkout?.digest || !chosen || !READERS.includes(caller.role)) return;
  const ref = context.findRef();
  const own = chosen.record ? ownRefs(chosen.record, catalog, caller) : [];
  // A remote read takes a checkout's last written ref for the branch that it is on.
  const last = own.find(({ name }) => name.split("/")[1] === checkout.name);
  const isOfBranch = ref && (isPersonalRef(ref.name) || ref.name === checkout.branch);
  if (isOfBranch && ref.source.digest === checkout.digest && (!last || last === ref)) return;
  const behind: Behind = {
    ref: ref && { name: ref.name, snapshot: ref.snapshot, source: ref.source },
    project_exists: chosen.record !== undefined,
    may_write: MEMBERS.includes(caller.role),
  };
  throw new HiveError("conflict", "The index is not as the files are. Sync, then read again.", { behind });
}

/**
 * On `kairos serve`, a caller with no files of its own reads those of the served folder, as they
 * are now.
 */
export async function syncServedFolder(
  tool: Declaration,
  args: Record<string, unknown>,
  context: Context,
): Promise<Context> {
  const { connection, services, scope, chosen, budget, now } = context;
  const folder = services.servedFolder;
  if (!folder || chosen?.id !== folder.project || scope.checkout) return context;
  if (!readsCode(tool, args) && !showsAnchors(tool)) return context;
  const hasOwnFiles = isPersonalRef(context.findRef()?.name ?? "") && context.caller.name !== FIRST_ADMIN.name;
  const synced = hasOwnFiles ? undefined : await folder.sync(scope.ref);
  if (!synced) return context;

  const inFolder = { ...scope, project: chosen.id, checkout: synced.checkout };
  const well = typeof args.well === "string" ? args.well : undefined;
  const catalog = await services.catalog.lookup(wantedBy(inFolder, well, now));
  const current = new Context(connection, inFolder, catalog, chosen, budget);
  for (const warning of synced.warnings) current.warn(warning);
  return current;
}
