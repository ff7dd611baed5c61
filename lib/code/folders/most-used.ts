/** Finds the definitions of a folder on which the most other files depend. */
import type { CodeStore } from "../../model/code.ts";
import { roleOfPath } from "../../model/file-roles.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths, isWithin } from "../../model/paths.ts";
import { TYPE_KINDS } from "../../model/structure.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import type { LoadedFiles } from "../graph/loaded-files.ts";
import { confidenceOf, type File, type Node } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";
import { type Survey, sampleOf } from "./survey.ts";

/** The folder's names by which users outside it are looked for, and the files listed for each. */
const MAX_NAMES = 200;
const MAX_USERS_OF_NAME = 100;
/** The sample, and then the users outside. After that their content, and what they import. */
const ROUND_TRIPS = { toUsers: 2, toUses: 3 };
const MAX_USERS_OUTSIDE = 2000;

export interface MostUsed {
  /** Each with the number of other files that use it. */
  definitions: { node: Node; users: number }[];
  /** False when only some of the possible users were read, so that each number is a lower bound. */
  isExact: boolean;
}

/** The versions that use a name of these files, and whether that is all of them. */
function usersOf(files: File[], loaded: LoadedFiles): { versions: Set<number>; isComplete: boolean } {
  const names = [...new Set(files.flatMap(({ root }) => root.children.map(({ name }) => name)))];
  const lists = names
    .slice(0, MAX_NAMES)
    .map((name) => loaded.list({ terms: [TERMS.uses(name)], limit: MAX_USERS_OF_NAME, contentUpTo: 0 }));
  return {
    versions: new Set(lists.flat().map(({ version }) => version)),
    isComplete: names.length <= MAX_NAMES && lists.every(({ length }) => length <= MAX_USERS_OF_NAME),
  };
}

/** A member stands for its type, or else a field that every method reads would come before its class. */
function wholeOf(node: Node, { evaluator }: Resolver): Node {
  const owner = evaluator.ownerOf(node);
  if (owner) return owner;
  const { parent } = node;
  return parent?.definition && (TYPE_KINDS as ReadonlySet<string>).has(parent.kind) ? parent : node;
}

/** What a file surely uses of other files. A guess by name would put every `get` at the top. */
function usedBy(file: File, resolver: Resolver): Set<Node> {
  const uses = [file.root, ...file.definitions].flatMap((node) => file.usesBy(node));
  const targets = uses.map((use) => resolver.resolveUse(use)).filter(({ rule }) => confidenceOf(rule) === "resolved");
  const used = targets.flatMap(({ nodes }) => nodes).map((node) => wholeOf(node, resolver));
  return new Set(used.filter((node) => node.file !== file && node.definition));
}

/** Tests and examples count as users, since they show what a package is for. What they define counts only where nothing else is. */
export async function findMostUsed(
  graph: CodeGraph,
  code: Pick<CodeStore, "filesOf">,
  folder: string,
  { product, surroundings, isSampled }: Survey,
  limit: number,
): Promise<MostUsed> {
  const inside = [...product, ...surroundings];
  const { result: users } = await graph.solve(ROUND_TRIPS.toUsers, ({ loaded }) =>
    usersOf(folder === "" ? [] : loaded.load(product.length > 0 ? product : inside), loaded),
  );
  const listed = await code.filesOf(graph.view, [...users.versions].slice(0, MAX_USERS_OUTSIDE));
  const outside = [...listed.values()].filter(({ path, kind }) => kind === "code" && !isWithin(path, folder));
  const outsideSample = sampleOf(outside);

  const isWanted = ({ file: { path } }: Node): boolean =>
    isWithin(path, folder) && (product.length === 0 || !roleOfPath(path));
  const { result: counts, settled } = await graph.solve(ROUND_TRIPS.toUses, (resolver) => {
    const used = resolver.loaded.load([...inside, ...outsideSample]).flatMap((file) => [...usedBy(file, resolver)]);
    return groupBy(used.filter(isWanted), (node) => node);
  });
  const definitions = [...counts]
    .map(([node, { length }]) => ({ node, users: length }))
    .sort((a, b) => b.users - a.users || comparePaths(a.node.file.path, b.node.file.path) || a.node.line - b.node.line);
  return {
    definitions: definitions.slice(0, limit),
    isExact: settled && users.isComplete && !isSampled && outsideSample.length === outside.length,
  };
}
