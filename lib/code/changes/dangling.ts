/** The uses that still name what a change has removed, renamed or moved. */

import type { Confidence, Predicate } from "../../model/graph.ts";
import { artifactId } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import { EVERY_NAME, type Import } from "../../model/references.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import { confidenceOf, type Edge, type File, type StatedUse } from "../graph/nodes.ts";
import { findEdges } from "../graph/questions.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import { type Comparison, codeIn } from "./compare.ts";
import type { Definition } from "./outline.ts";

const USES: Predicate[] = ["calls", "references", "extends", "implements", "imports"];
/** The definitions and files whose earlier users are looked up, and the files read for each. */
const MAX_GONE = 300;
const FILES_PER_NAME = 500;
const ROUND_TRIPS = 4;

export interface DanglingPlace {
  source_path: string;
  line: number;
  /** The name that is no longer there, or the path of a file that is imported. */
  name: string;
  confidence: Confidence;
}

/** The definitions that can no longer be reached as they were. Nothing names a test. */
function goneDefinitions({ definitions }: Comparison): Definition[] {
  return definitions.flatMap(({ before, after }) => {
    const isInPlace = after?.file.path === before?.file.path && after?.span.name === before?.span.name;
    return before && !isInPlace && before.span.kind !== "test" ? [before] : [];
  });
}

/** Judges one file as it is now, given the edges that it had to what is gone. */
class FileCheck {
  /** What its imports led to, by their module keys. */
  readonly #lostFiles = new Map<string, string>();
  readonly #lostNames = new Set<string>();

  constructor(
    private readonly resolver: Resolver,
    private readonly file: File,
    private readonly earlier: Edge[],
    private readonly isEdited: boolean,
  ) {
    for (const { subject, object, line } of earlier.filter(({ predicate }) => predicate === "imports")) {
      for (const { module } of subject.file.imports.filter((stated) => stated.line === line)) {
        if (object.kind === "file") this.#lostFiles.set(module.join(), object.label);
        else this.#lostNames.add(`${module.join()} ${object.name}`);
      }
    }
  }

  run(names: Set<string>): DanglingPlace[] {
    const { path: source_path, imports } = this.file;
    const lostImports = imports.flatMap((stated): DanglingPlace[] => {
      const name = stated.line === undefined ? undefined : this.#lostBy(stated, names);
      return name ? [{ source_path, line: stated.line ?? 1, name, confidence: "resolved" }] : [];
    });
    const lostUses = [...names].flatMap((name) =>
      this.file.usesOf(name).flatMap((use) => {
        const confidence = this.#danglesBy(use, lostImports.length > 0);
        return confidence ? use.lines.map((line) => ({ source_path, line, name, confidence })) : [];
      }),
    );
    return [...lostImports, ...lostUses];
  }

  #lostBy(stated: Import, names: Set<string>): string | undefined {
    const name = stated.name !== EVERY_NAME && names.has(stated.name ?? "") ? stated.name : undefined;
    const lostFile = this.#lostFiles.get(stated.module.join());
    if (!name && !lostFile) return undefined;
    const { meaning } = this.resolver.resolveImport(this.file, stated);
    const hadIt = lostFile !== undefined || this.#lostNames.has(`${stated.module.join()} ${name}`);
    return meaning === "missing" || (hadIt && meaning !== "project") ? (name ?? lostFile) : undefined;
  }

  #danglesBy(use: StatedUse, hasLostImport: boolean): Confidence | undefined {
    const { meaning, nodes } = this.resolver.resolveUse(use);
    // What comes from a module that is gone looks as if it came from outside.
    if (meaning === "project" || (meaning === "foreign" && !hasLostImport)) return undefined;
    const edges = this.earlier.filter((edge) => {
      if (edge.use?.name !== use.name) return false;
      return this.isEdited ? edge.subject.label === use.user.label : edge.use.lines[0] === use.lines[0];
    });
    if (edges.some(({ rule }) => confidenceOf(rule) === "resolved")) return "resolved";
    if (edges.length > 0) return nodes.length === 0 ? "by_name" : undefined;
    // A use that the change itself has added.
    if (!this.isEdited) return undefined;
    if (meaning === "missing") return "resolved";
    return use.target.kind === "name" && nodes.length === 0 ? "by_name" : undefined;
  }
}

/** By path and line. The graph from before the change says who used what is gone, and today's whether they still do. */
export async function findDangling(
  graphs: { before: CodeGraph; after: CodeGraph },
  comparison: Comparison,
): Promise<{ places: DanglingPlace[]; complete: boolean }> {
  const { files } = comparison;
  const gone = goneDefinitions(comparison);
  const goneFiles = files
    .filter((file) => file.change !== "changed" && codeIn(file).length > 0)
    .flatMap(({ before }) => before?.path ?? []);
  const terms = [...goneFiles, ...gone.map(({ span }) => span.id)];
  if (terms.length === 0) return { places: [], complete: true };

  const options = { incoming: USES, outgoing: [], maxFiles: FILES_PER_NAME };
  const earlier = await findEdges(graphs.before, terms.slice(0, MAX_GONE), options);
  const renamedTo = new Map(files.map(({ before, path }) => [before?.path, path]));
  const edgesByPath = groupBy(
    earlier.result.flatMap(({ incoming }) => incoming),
    ({ subject }) => renamedTo.get(subject.file.path) ?? subject.file.path,
  );
  const unread = new Set(comparison.unread);
  const edited = new Set(
    files.filter((file) => file.after && codeIn(file).length > 0 && !unread.has(file)).map(({ path }) => path),
  );
  const names = new Set(gone.slice(0, MAX_GONE).map(({ span }) => span.name));

  const now = await graphs.after.solve(ROUND_TRIPS, (resolver) =>
    [...new Set([...edgesByPath.keys(), ...edited])].flatMap((path) => {
      const file = fileWithId(resolver.loaded, artifactId(path));
      return file ? new FileCheck(resolver, file, edgesByPath.get(path) ?? [], edited.has(path)).run(names) : [];
    }),
  );
  const distinct = new Map(now.result.map((place) => [`${place.source_path} ${place.line} ${place.name}`, place]));
  return {
    places: [...distinct.values()].sort((a, b) => comparePaths(a.source_path, b.source_path) || a.line - b.line),
    complete:
      terms.length <= MAX_GONE && earlier.settled && now.settled && earlier.result.every(({ complete }) => complete),
  };
}
