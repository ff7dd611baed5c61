import type { GraphStore } from "../../model/graph.ts";
import type { Import } from "../../model/references.ts";
import type { View } from "../../model/view.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import type { Edge, File, Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";
import { publishes } from "./publishers.ts";

const ROUND_TRIPS = 4;
/** Of one project, for one module of the library. */
const MAX_IMPORTERS = 200;

export interface UsersInProjects<V extends View> {
  /** Each edge leads from a definition or file of `view` to a node of the library. */
  users: { view: V; edge: Edge }[];
  /** False when there were more importers than could be read. */
  complete: boolean;
}

/**
 * What uses these definitions of a library in other projects, through a package that the library publishes. All the
 * projects share each round trip.
 */
export async function usersInProjects<V extends View>(
  store: GraphStore,
  library: View,
  nodes: Node[],
  others: V[],
): Promise<UsersInProjects<V>> {
  const files = [...new Set(nodes.map(({ file }) => file))];
  const graph = new CodeGraph(store, library);
  const terms = await graph.solve(ROUND_TRIPS, (resolver) => [
    ...new Set(files.flatMap((file) => importTerms(resolver, file))),
  ]);
  const found = await Promise.all(
    others.map((view) =>
      new CodeGraph(store, view).solve(ROUND_TRIPS, (resolver) => importersOf(resolver, terms.result)),
    ),
  );
  const { result: users, settled } = await graph.solve(ROUND_TRIPS, (resolver) =>
    others.flatMap((view, index) =>
      [...(found[index]?.result.importers ?? [])]
        .flatMap(([file, imports]) => edgesFrom(resolver, file, imports, nodes))
        .map((edge) => ({ view, edge })),
    ),
  );
  return { users, complete: terms.settled && settled && found.every((each) => each.settled && each.result.complete) };
}

/** A file may be reached by its own key, or through a module above it that passes its names on. */
function importTerms({ modules }: Resolver, file: File): number[] {
  return modules.keysOf(file).flatMap((key) => {
    const segments = key.split("/");
    return segments.map((_, last) => TERMS.imports(file.family, segments.slice(0, last + 1).join("/")));
  });
}

/** The files that have one of the terms, each with the imports that lead out of its own project. */
function importersOf(resolver: Resolver, terms: number[]): { importers: Map<File, Import[]>; complete: boolean } {
  const lookups = terms.map((term) => resolver.loaded.find({ terms: [term], limit: MAX_IMPORTERS }));
  const leadsOut = (file: File, { module }: Import): boolean => resolver.modules.files(module, file).length === 0;
  const files = lookups.flatMap((lookup) => lookup.files);
  return {
    importers: new Map(files.map((file) => [file, file.imports.filter((stated) => leadsOut(file, stated))])),
    complete: lookups.every(({ complete }) => complete),
  };
}

/** A file states its uses in no project's terms, so the library's resolver can read them. */
function edgesFrom(library: Resolver, file: File, leadingOut: Import[], nodes: Node[]): Edge[] {
  const imports = leadingOut.filter((stated) => publishes(library, file, stated));
  if (imports.length === 0) return [];
  const names = new Set([...nodes.map(({ name }) => name), ...imports.flatMap(({ alias }) => alias ?? [])]);
  const edges = [
    ...imports.flatMap((stated) => library.edgesOfImport(file, stated)),
    ...[...names].flatMap((name) => file.usesOf(name)).flatMap((use) => library.edgesOfUse(use)),
  ];
  // The nodes may come from a cache that has been replaced since, so they are compared by what they are.
  return edges.filter(({ object }) =>
    nodes.some((node) => node.index === object.index && node.file.stored.version === object.file.stored.version),
  );
}
