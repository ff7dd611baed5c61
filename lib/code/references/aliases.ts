/** Finds the references that do not have the target's word, because they reach it by another name or spelling. */

import { type GraphStore, isInProse, type Term } from "../../model/graph.ts";
import type { Import } from "../../model/references.ts";
import type { View } from "../../model/view.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import { ALL_FILES } from "../graph/loaded-files.ts";
import type { File, Node, StatedUse } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { TERMS } from "../graph/terms.ts";
import { type Candidates, importsOf, UserSearch } from "../graph/users.ts";
import { isConstructor, isFunction } from "../graph/values.ts";
import { type Finding, kindOf, senseOf } from "./file-sorter.ts";
import { Meanings } from "./meanings.ts";
import { resolveInPublishers } from "./publishers.ts";
import type { Target } from "./target.ts";

/** Each renaming takes one for the files that do it, and one for those that use the new name. */
const ROUND_TRIPS = 8;

export interface AliasedLine {
  view: number;
  version: number;
  path: string;
  line: number;
  finding: Finding;
  /** The name under which a use is made. Where the line lacks it, the use is of a variable that holds the target. */
  name?: string;
}

export interface Aliases {
  /** In no order. A line may also have the word itself. */
  lines: AliasedLine[];
  /** False when there were too many files to read them all. */
  complete: boolean;
}

export async function findAliases(store: GraphStore, views: View[], target: Target): Promise<Aliases> {
  if (target.isUndefined) return { lines: [], complete: true };
  const solutions = await Promise.all(
    views.map((view, index) =>
      new CodeGraph(store, view).solve(ROUND_TRIPS, (resolver) => new AliasSearch(resolver, index, target).run()),
    ),
  );
  const lines = solutions.flatMap(({ result }) => result.lines);
  const findings = lines.map(({ view, finding }) => ({ view, findings: [finding] }));
  await resolveInPublishers(store, views, target, findings);
  return {
    lines: lines.filter(({ finding }) => finding.meaning === "target" || finding.meaning === "unknown"),
    complete: solutions.every(({ result, settled }) => settled && result.complete),
  };
}

class AliasSearch {
  #complete = true;
  readonly #meanings: Meanings;

  constructor(
    private readonly resolver: Resolver,
    private readonly index: number,
    private readonly target: Target,
  ) {
    this.#meanings = new Meanings(resolver, target);
  }

  run(): Aliases {
    const roots = this.target.rootsIn(this.index).filter((root) => this.target.inCode.includes(root));
    const found = [this.#renamedOnImport(), ...roots.map((root) => this.#usersOf(root))];
    const uses = new Set(found.flatMap((each) => each.uses));
    const imports = new Map(found.flatMap((each) => each.imports).map(([file, stated]) => [stated, file]));
    const lines = [
      ...roots.filter(isConstructor).flatMap((root) => this.#linesOfConstructions(root)),
      ...[...uses].flatMap((use) => this.#linesOfUse(use)),
      ...[...imports].flatMap(([stated, file]) => this.#lineOfImport(file, stated)),
    ];
    return { lines, complete: this.#complete };
  }

  readonly #filesWith = (term: Term): File[] => {
    // The scan finds the users of the word itself, who may be many. Only those that rename it matter here.
    const isOfWord = term === TERMS.uses(this.target.word) && this.target.isWrittenOut;
    const terms = [isOfWord ? TERMS.renames(this.target.word) : term];
    const { files, complete } = this.resolver.loaded.find({ terms, limit: ALL_FILES });
    this.#complete &&= complete;
    return files;
  };

  #usersOf(root: Node): Candidates {
    if (root.definition) return new UserSearch(this.resolver, root, this.#filesWith).run();
    return { uses: [], imports: importsOf(this.resolver, root.file, this.#filesWith) };
  }

  /** `import { word as other }`, wherever it leads: it may be from another project, or by a path that is not known. */
  #renamedOnImport(): Candidates {
    const { word } = this.target;
    const uses = this.#filesWith(TERMS.uses(word)).flatMap((file) =>
      file.imports.flatMap(({ name, alias }) => (name === word && alias ? file.usesOf(alias) : [])),
    );
    return { uses, imports: [] };
  }

  #linesOfUse(use: StatedUse): AliasedLine[] {
    const { user: place, target: expression, name } = use;
    const { word, isWrittenOut, inCode } = this.target;
    if ((name === word && isWrittenOut) || isInProse(use)) return [];
    const isRespelt = place.file.declaredNames(name).includes(word) && inCode.some((root) => root.isRespelt);
    if (name === word || isRespelt) return this.#linesOfSpelling(use);
    const meaning = this.#meanings.ofExpression(place, expression, senseOf(use, this.target));
    // Under another name, a value of unknown type has nothing to do with the target.
    if (meaning === "other" || (meaning !== "target" && !this.#isImportedAs(place.file, use))) return [];
    const finding: Finding = { kind: kindOf(use, this.target), meaning, stated: { place, expression } };
    return use.lines.map((line) => ({ ...this.#at(place.file, line, finding), name }));
  }

  /** `hull.draught` is judged as `hull.getDraught` would be. */
  #linesOfSpelling(use: StatedUse): AliasedLine[] {
    const { user: place, target: written } = use;
    const { word } = this.target;
    const expression = "name" in written ? { ...written, name: word } : written;
    const sense = this.target.inCode.some(isFunction) ? "callee" : "value";
    const meaning = this.#meanings.ofExpression(place, expression, sense);
    const hasOwnMeaning = this.resolver.resolveUse(use).nodes.some(({ name }) => name === use.name && name !== word);
    if (meaning !== "target" && hasOwnMeaning) return [];
    const finding: Finding = {
      kind: use.name.endsWith("=") ? "write" : kindOf(use, this.target),
      meaning,
      stated: { place, expression },
    };
    return use.lines.map((line) => this.#at(place.file, line, finding));
  }

  /** `Cart()` runs `Cart.__init__`. Where a constructor has its type's name, the scan finds those lines. */
  #linesOfConstructions(method: Node): AliasedLine[] {
    const type = this.resolver.hierarchy.holderOf(method);
    if (!type || type.name === method.name) return [];
    const constructs = (use: StatedUse): boolean =>
      use.predicate === "calls" && this.resolver.resolveUse(use).nodes.includes(type);
    return this.#usersOf(type)
      .uses.filter(constructs)
      .flatMap(({ user, lines }) =>
        lines.map((line) => this.#at(user.file, line, { kind: "call", meaning: "target" })),
      );
  }

  #isImportedAs(file: File, { target, name }: StatedUse): boolean {
    return target.kind === "name" && (file.bindings.get(name) ?? []).some((stated) => stated.name === this.target.word);
  }

  #lineOfImport(file: File, stated: Import): AliasedLine[] {
    if (stated.line === undefined) return [];
    const isOfTarget = (node: Node): boolean => this.target.is(node);
    const leadsThere =
      this.#meanings.ofImport(file, stated) === "target" ||
      this.resolver.resolveImport(file, stated).nodes.some(isOfTarget);
    return leadsThere ? [this.#at(file, stated.line, { kind: "import", meaning: "target" })] : [];
  }

  #at({ stored, path }: File, line: number, finding: Finding): AliasedLine {
    return { view: this.index, version: stored.version, path, line, finding };
  }
}
