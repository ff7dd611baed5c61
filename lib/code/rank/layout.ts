/**
 * Tells a project's product from what surrounds it, by what its manifests ship and what its code imports. It goes by a
 * fair sample of each, so it costs the same at any size.
 */
import { LRUCache } from "lru-cache";
import type { CodeStore } from "../../model/code.ts";
import { roleOfPath } from "../../model/file-roles.ts";
import { comparePaths } from "../../model/paths.ts";
import type { ImportingFile, SearchStore } from "../../model/search.ts";
import type { View } from "../../model/view.ts";
import { versionOf } from "./entries.ts";
import { moduleOf, withoutExtension } from "./file-name.ts";
import { MANIFEST_FILES, type Manifest, partNameOf, readManifest } from "./manifests.ts";
import { exactly, factToken } from "./matches.ts";
import { readSamples, type Sample, type SampleRequest, type SampleStores } from "./samples.ts";
import { wholeOf } from "./tokenizer.ts";

export const LAYOUT_SAMPLES: SampleRequest[] = [
  { match: MANIFEST_FILES, limit: 100 },
  { match: exactly(factToken("imports")), limit: 140 },
];
const MANIFEST_LINES = 300;
/** How far from the product a part is that is not shipped, and that neither uses the product nor is used by it. */
const UNRELATED_PART = 0.25;

export interface LayoutStores {
  search: SearchStore;
  code: Pick<CodeStore, "filesOf" | "lines">;
}

export interface Package extends Manifest {
  /** The other manifests that name it. */
  dependents: number;
}

/** Each is from 0 to 1. */
export interface Standing {
  /** Its package ships other folders, and no source imports this one. */
  unshipped: number;
  /** Other packages depend on its package, against the one on which most do. */
  dependedOn: number;
  /** The rest of the project imports its part, against the part that is imported most. */
  partImported: number;
  /** The same for the file itself. */
  imported: number;
}

/** A file or folder directly in a package's folder, or in the project's root. */
class Part {
  importers = 0;
  isImportedBySource = false;
  usesShippedCode = false;
  /** Whether the sample has a shipped file of it. */
  hasShippedCode = false;
}

const relative = (count: number, most: number): number => (most > 0 ? Math.log1p(count) / Math.log1p(most) : 1);

export class Layout {
  /** The deepest first. */
  readonly packages: Package[];
  readonly #parts = new Map<string, Part>();
  /** By a file's name as `wholeOf` gives it. */
  readonly #importers = new Map<string, number>();
  /** The folders of the packages that have shipped code where their manifests were read to say. */
  readonly #shipping = new Set<string | undefined>();
  readonly #most: { dependents: number; partImporters: number; importers: number };

  /** Without all the manifests, a file may be of a package that is not known, so none is said to be unshipped. */
  constructor(manifests: Manifest[], files: ImportingFile[], hasAllManifests: boolean) {
    const dependentsOf = ({ folder, name }: Manifest): number =>
      manifests.filter((other) => name !== "" && other.folder !== folder && other.mentions.has(name)).length;
    this.packages = manifests
      .map((manifest) => ({ ...manifest, dependents: dependentsOf(manifest) }))
      .sort((a, b) => b.folder.length - a.folder.length || b.dependents - a.dependents || comparePaths(a.path, b.path));

    const source = files.map(({ path }) => path).filter((path) => !roleOfPath(path));
    for (const path of source.filter((each) => this.#isShipped(each))) {
      this.#partOf(path).hasShippedCode = true;
      if (hasAllManifests) this.#shipping.add(this.packageOf(path)?.folder);
    }
    const byName = this.#partsByName(source);
    for (const file of files) this.#countImports(file, byName);
    this.#most = {
      dependents: Math.max(0, ...this.packages.map(({ dependents }) => dependents)),
      partImporters: Math.max(0, ...[...this.#parts.values()].map(({ importers }) => importers)),
      importers: Math.max(0, ...files.map(({ path }) => this.#importersOf(path))),
    };
  }

  packageOf(path: string): Package | undefined {
    return this.packages.find(({ folder }) => path.startsWith(folder));
  }

  standingOf(path: string): Standing {
    const owner = this.packageOf(path);
    const { importers, isImportedBySource, usesShippedCode } = this.#partOf(path);
    const isLeftOut = this.#isShipped(path) === false && this.#shipping.has(owner?.folder) && !isImportedBySource;
    return {
      unshipped: isLeftOut ? (usesShippedCode ? 1 : UNRELATED_PART) : 0,
      dependedOn: relative(owner?.dependents ?? 0, this.#most.dependents),
      partImported: relative(importers, this.#most.partImporters),
      imported: Math.min(1, relative(this.#importersOf(path), Math.max(1, this.#most.importers))),
    };
  }

  /** A folder may have several manifests, for one language or for several. */
  #isShipped(path: string): boolean | undefined {
    const folder = this.packageOf(path)?.folder;
    const verdicts = this.packages.flatMap((each) =>
      each.folder === folder ? (each.ships(path.slice(folder.length)) ?? []) : [],
    );
    return verdicts.length > 0 ? verdicts.includes(true) : undefined;
  }

  #importersOf(path: string): number {
    return this.#importers.get(wholeOf(moduleOf(path).at(-1) ?? "")) ?? 0;
  }

  #partOf(path: string): Part {
    const folder = this.packageOf(path)?.folder ?? "";
    const key = folder + partNameOf(path.slice(folder.length));
    const part = this.#parts.get(key) ?? new Part();
    this.#parts.set(key, part);
    return part;
  }

  /** A part is imported by its own name, by that of a folder in its `src`, or by its package's. Shipped parts win. */
  #partsByName(source: string[]): Map<string, Part> {
    const byName = new Map<string, Part>();
    for (const path of source) {
      const [owner, part] = [this.packageOf(path), this.#partOf(path)];
      const [first, second] = path
        .slice(owner?.folder.length)
        .replace(/^(?:src|lib)\//, "")
        .split("/");
      for (const name of [second && first, part.hasShippedCode && owner?.name]) {
        if (name && !byName.get(wholeOf(name))?.hasShippedCode) byName.set(wholeOf(name), part);
      }
    }
    return byName;
  }

  #countImports({ path, imports }: ImportingFile, byName: Map<string, Part>): void {
    const own = this.#partOf(path);
    const targets = imports.map((key) => {
      const [first = "", second = ""] = key.split("/");
      if (first === "") return this.#partOf(key.slice(1));
      const known = byName.get(wholeOf(first.startsWith("@") ? first + second : first));
      // The sample may have no file of the part that is meant. Or nothing in the project is.
      const possible = known ? own : this.#partOf((this.packageOf(path)?.folder ?? "") + first);
      if (possible !== own && !roleOfPath(path)) possible.isImportedBySource = true;
      return known;
    });
    for (const target of new Set(targets)) {
      if (!target || target === own) continue;
      target.importers++;
      target.isImportedBySource ||= !roleOfPath(path);
      own.usesShippedCode ||= target.hasShippedCode;
    }
    const names = imports.flatMap((key) => key.split("/").slice(-2).map(withoutExtension).map(wholeOf));
    for (const name of new Set(names)) this.#importers.set(name, (this.#importers.get(name) ?? 0) + 1);
  }
}

/** By a view's stamp. */
const layouts = new LRUCache<string, Layout>({ max: 8 });

export const knownLayout = (view: View): Layout | undefined => layouts.get(view.stamp);

/** From the samples that `LAYOUT_SAMPLES` asks for, in one round trip. */
export async function readLayout({ search, code }: LayoutStores, view: View, samples: Sample[]): Promise<Layout> {
  const [manifests = [], importing = []] = samples.map(({ entries }) => entries.map(versionOf));
  const [listed, texts, files] = await Promise.all([
    code.filesOf(view, manifests),
    code.lines(manifests.map((version) => ({ version, start_line: 1, end_line: MANIFEST_LINES }))),
    search.imports(importing),
  ]);
  const layout = new Layout(
    manifests.flatMap(
      (version, at) => readManifest(listed.get(version)?.path ?? "", texts[at]?.join("\n") ?? "") ?? [],
    ),
    files.sort((a, b) => comparePaths(a.path, b.path)),
    samples[0]?.share === 1,
  );
  if (!view.unfinished.includes("words")) layouts.set(view.stamp, layout);
  return layout;
}

export async function layoutOf(stores: LayoutStores & SampleStores, view: View): Promise<Layout> {
  return knownLayout(view) ?? readLayout(stores, view, await readSamples(stores, view, LAYOUT_SAMPLES));
}
