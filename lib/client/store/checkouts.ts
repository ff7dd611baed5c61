/** A checkout that was removed or renamed cannot drop its own refs, and they would pass for work in progress. */
import { existsSync } from "node:fs";
import { FIRST_ADMIN } from "../../model/access.ts";
import type { Services } from "../../model/services.ts";
import { personalRef } from "../../tools/scope.ts";
import type { Workspace } from "../workspace.ts";
import { readNotes, rememberedProjects, writeNotes } from "./place.ts";

/** The root of each checkout that has used a store, by its name. */
const CHECKOUTS = "checkouts.json";

export function rememberCheckout({ store, checkout, root }: Workspace): void {
  const known = readNotes(store.folder, CHECKOUTS);
  if (known.get(checkout.name) !== root) writeNotes(store.folder, CHECKOUTS, known.set(checkout.name, root));
}

export async function dropGoneCheckouts(
  { store, project }: Workspace,
  services: () => Promise<Services>,
): Promise<void> {
  const known = readNotes(store.folder, CHECKOUTS);
  const gone = [...known].filter(([, root]) => !existsSync(root)).map(([name]) => name);
  if (gone.length === 0) return;
  const { catalog, uploads, clock } = await services();
  const starts = gone.map((name) => personalRef(FIRST_ADMIN, { name, branch: "" }));
  const ids = new Set([project, ...rememberedProjects(store.folder).values()]);
  const { projects } = await catalog.lookup({
    projects: [...ids],
    others: 0,
    refs: [],
    folders: [],
    holder: "",
    now: clock(),
  });
  for (const { key } of projects) {
    const refs = (await catalog.refs(key)).filter(({ name }) => starts.some((start) => name.startsWith(start)));
    for (const { name } of refs) await uploads.dropRef(key, name, undefined, clock());
  }
  for (const name of gone) known.delete(name);
  writeNotes(store.folder, CHECKOUTS, known);
}
