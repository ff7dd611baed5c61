/** A change as the graph sees it: the files on both sides, and what became of each definition. */
import { artifactId } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import type { View } from "../../model/view.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import type { File, Node } from "../graph/nodes.ts";
import { fileWithId } from "../graph/roots.ts";
import { type Comparison, codeIn } from "./compare.ts";
import type { DefinitionChange } from "./definitions.ts";
import type { FileChange } from "./files.ts";

/** Enough for the files that use a name, what they import, and the types that those lead to. */
export const ROUND_TRIPS = 5;

export interface Edit {
  before: View;
  after: View;
  comparison: Comparison;
}

export interface Graphs {
  before: CodeGraph;
  after: CodeGraph;
}

export interface EditedFile {
  before?: File;
  after?: File;
}

/** A definition that was there before the edit and is no longer the same. `after` is absent if it was removed. */
export interface Fate {
  before: Node;
  after?: Node;
  change: DefinitionChange;
}

/** Whether it can no longer be reached under its name in its file. */
export function isGone({ before, after }: Fate): boolean {
  return after?.name !== before.name || after.file.path !== before.file.path;
}

export class EditedCode {
  readonly fates: Fate[];
  /** The definitions that are new. */
  readonly added: ReadonlySet<Node>;
  readonly #byEarlierPath: Map<string | undefined, EditedFile>;
  readonly #byLaterPath: Map<string | undefined, EditedFile>;
  readonly #byEarlierId: Map<string, Fate>;
  readonly #byLaterNode: Map<Node | undefined, Fate>;
  readonly #byName: Map<string, Fate[]>;

  constructor(
    readonly comparison: Comparison,
    readonly files: EditedFile[],
  ) {
    this.#byEarlierPath = new Map(files.map((file) => [file.before?.path, file]));
    this.#byLaterPath = new Map(files.map((file) => [file.after?.path, file]));
    const nodesOf = (side: keyof EditedFile): Map<string | undefined, Node> =>
      new Map(files.flatMap((file) => file[side]?.definitions ?? []).map((node) => [node.id, node]));
    const [earlier, later] = [nodesOf("before"), nodesOf("after")];
    const sides = comparison.definitions.map((change) => ({
      before: earlier.get(change.before?.span.id),
      after: later.get(change.after?.span.id),
      change,
    }));
    // Nothing names a test.
    this.fates = sides.flatMap(({ before, ...rest }) => (before && !before.isTest ? [{ before, ...rest }] : []));
    this.added = new Set(sides.flatMap(({ after, change }) => (after && change.change === "added" ? [after] : [])));
    this.#byEarlierId = new Map(this.fates.map((fate) => [fate.before.id, fate]));
    this.#byLaterNode = new Map(this.fates.map((fate) => [fate.after, fate]));
    this.#byName = groupBy(this.fates, ({ before }) => before.name);
  }

  /** The edited file that had this path, and the one that has it now. */
  fileThatWas(path: string): EditedFile | undefined {
    return this.#byEarlierPath.get(path);
  }

  fileThatIs(path: string): EditedFile | undefined {
    return this.#byLaterPath.get(path);
  }

  /** Undefined for a definition that the edit left alone. */
  fateOf(earlier: Node): Fate | undefined {
    return this.#byEarlierId.get(earlier.id);
  }

  /** The fate of the first of some earlier definitions that is gone. */
  goneAmong(earlier: Node[]): Fate | undefined {
    return earlier.flatMap((node) => this.fateOf(node) ?? []).find(isGone);
  }

  /** What a later definition that kept its name and file was before. */
  predecessorOf(later: Node): Node | undefined {
    const same = this.fileThatIs(later.file.path)?.before?.named(later.name);
    return this.originOf(later)?.before ?? same?.find(({ id }) => id === later.id);
  }

  originOf(later: Node): Fate | undefined {
    return this.#byLaterNode.get(later);
  }

  /** By their earlier name. */
  fatesNamed(name: string): Fate[] {
    return this.#byName.get(name) ?? [];
  }

  /** What an earlier definition is now, under whatever name. */
  successorOf(earlier: Node): Node | undefined {
    const fate = this.fateOf(earlier);
    if (fate) return fate.after;
    const same = this.fileThatWas(earlier.file.path)?.after?.named(earlier.name) ?? [];
    // A definition's id changes when it gains an overload.
    const isLike = ({ label, parameters }: Node): boolean =>
      label === earlier.label && parameters?.most === earlier.parameters?.most;
    return same.find(({ id }) => id === earlier.id) ?? same.find(isLike) ?? earlier;
  }

  /** The text of a line in either version of an edited file, without its indentation. */
  lineOf(file: File, line: number): string {
    return this.comparison.sources.get(file.stored.version)?.lines[line - 1]?.trim() ?? "";
  }
}

/** One round trip. It leaves out the files whose definitions were not compared. */
export async function readEditedCode(graphs: Graphs, comparison: Comparison): Promise<EditedCode> {
  const unread = new Set(comparison.unread);
  const changed = comparison.files.filter((file) => codeIn(file).length > 0 && !unread.has(file));
  async function load(side: keyof Graphs): Promise<(File | undefined)[]> {
    const { result } = await graphs[side].solve(ROUND_TRIPS, ({ loaded }) =>
      changed.map(({ [side]: file }: FileChange) => file && fileWithId(loaded, artifactId(file.path))),
    );
    return result;
  }
  const [before, after] = await Promise.all([load("before"), load("after")]);
  return new EditedCode(
    comparison,
    changed.map((_, at) => ({ before: before[at], after: after[at] })),
  );
}
