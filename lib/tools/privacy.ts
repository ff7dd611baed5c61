/**
 * The text of a personal ref is read by its owner and by admins. Text is reached only through a ref,
 * so a call is given a catalog without the refs that its caller may not read.
 */
import type { Caller } from "../model/access.ts";
import type { Catalog, CatalogStore, Project, Ref } from "../model/catalog.ts";
import { HiveError } from "../model/errors.ts";
import { isPersonalRef } from "../model/names.ts";
import { type Checkout, personalRef } from "./scope.ts";

/** Who asks, and from which checkout. */
export interface Reader {
  caller: Caller;
  checkout?: Checkout;
}

export function mayReadText(reader: Reader, ref: Ref, projects: Project[]): boolean {
  const { caller, checkout } = reader;
  if (!isPersonalRef(ref.name) || caller.role === "admin") return true;
  if (ref.name.startsWith(`~${caller.name}/`)) return true;
  if (checkout && ref.name === personalRef(caller, checkout)) return true;
  return projects.some((project) => project.key === ref.project && project.shares_personal_refs);
}

export function readableCatalog(reader: Reader, catalog: Catalog): Catalog {
  const refs = catalog.refs.filter((ref) => mayReadText(reader, ref, catalog.projects));
  return { ...catalog, refs };
}

/** A project that is not among `projects` is taken to share nothing. */
export function readableStore(reader: Reader, store: CatalogStore, projects: Project[]): CatalogStore {
  return {
    ...store,
    lookup: async (wanted) => readableCatalog(reader, await store.lookup(wanted)),
    async refs(project, names) {
      const refs = await store.refs(project, names);
      return refs.filter((ref) => mayReadText(reader, ref, projects));
    },
  };
}

export function privateText(ref: string): HiveError {
  return new HiveError(
    "forbidden",
    `"${ref}" is someone else's work in progress, so its text is private. kairos_changes names the ` +
      "files and definitions that it changes. An admin can open it with `kairos project share`.",
  );
}
