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
import { MANIFEST_FILES, type Manifest, readManifest } from "./manifests.ts";
import { exactly, factToken } from "./matches.ts";
import type { Sample, SampleRequest } from "./samples.ts";
import { wholeOf } from "./tokenizer.ts";

export const LAYOUT_SAMPLES: SampleRequest[] = [
  { match: MANIFEST_FILES, limit: 120 },
  { match: exactly(factToken("imports")), limit: 160 },
];
const MANIFEST_LINES = 300;
/** How far from the product a part is that is not shipped, and that neither uses the product nor is used by it. */
const UNRELATED_PART = 0.4;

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
interface Part {
  /** Whether its package ships it, where the manifest tells. */
  isShipped?: boolean;
  owner?: Package;
  importers: number;
  isImportedBySource: boolean;
  usesShippedCode: boolean;
}

const relative = (count: number, most: number): number => (most > 0 ? Math.log1p(count) / Math.log1p(most) : 0);

export class Layout {
  /** The deepest first. */
  readonly packages: Package[];
  readonly #parts = new Map<string, Part>();
  /** By a file's name as `wholeOf` gives it. */
  readonly #importers = new Map<string, number>();
  readonly #shipping = new Set<Package | undefined>();
  readonly #most: { dependents: number; partImporters: number; importers: number };

  constructor(manifests: Manifest[], files: ImportingFile[]) {
    this.packages = manifests
      .map((manifest) => {
        const others = manifests.filter(({ folder }) => folder !== manifest.folder);
        return { ...manifest, dependents: others.filter(({ mentions }) => mentions.has(manifest.name)).length };
      })
      .sort((a, b) => b.folder.length - a.folder.length || b.dependents - a.dependents || comparePaths(a.path, b.path));

    const byName = new Map<string, Part>();
    for (const { path } of files.filter((file) => !roleOfPath(file.path))) {
      const part = this.#partOf(path);
      const { owner } = part;
      if (part.isShipped) this.#shipping.add(owner);
      if (part.isShipped && owner?.name) byName.set(wholeOf(owner.name), part);
      const inOwner = moduleOf(path.slice(owner?.folder.length).replace(/^(?:src|lib)\//, ""));
      if (inOwner.length > 1 && !byName.get(wholeOf(inOwner[0] ?? ""))?.isShipped)
        byName.set(wholeOf(inOwner[0] ?? ""), part);
    }
    for (const file of files) this.#countImports(file, byName);
    const names = files.map(({ path }) => this.#importersOf(path));
    this.#most = {
      dependents: Math.max(0, ...this.packages.map(({ dependents }) => dependents)),
      partImporters: Math.max(0, ...[...this.#parts.values()].map(({ importers }) => importers)),
      importers: Math.max(0, ...names),
    };
  }

  packageOf(path: string): Package | undefined {
    return this.packages.find(({ folder }) => path.startsWith(folder));
  }

  standingOf(path: string): Standing {
    const { owner, isShipped, importers, isImportedBySource, usesShippedCode } = this.#partOf(path);
    const isLeftOut = isShipped === false && this.#shipping.has(owner) && !isImportedBySource;
    return {
      unshipped: isLeftOut ? (usesShippedCode ? 1 : UNRELATED_PART) : 0,
      dependedOn: relative(owner?.dependents ?? 0, this.#most.dependents),
      partImported: relative(importers, this.#most.partImporters),
      imported: Math.min(1, relative(this.#importersOf(path), this.#most.importers)),
    };
  }

  #importersOf(path: string): number {
    return this.#importers.get(wholeOf(moduleOf(path).at(-1) ?? "")) ?? 0;
  }

  #partOf(path: string): Part {
    const owner = this.packageOf(path);
    const name = withoutExtension(path.slice(owner?.folder.length).split("/", 1)[0] ?? "");
    const key = `${owner?.folder ?? ""}${name}`;
    const isShipped = owner?.isPrivate ? undefined : owner?.ships?.has(name);
    const part = this.#parts.get(key) ?? {
      owner,
      isShipped,
      importers: 0,
      isImportedBySource: false,
      usesShippedCode: false,
    };
    this.#parts.set(key, part);
    return part;
  }

  #countImports({ path, imports }: ImportingFile, byName: Map<string, Part>): void {
    const own = this.#partOf(path);
    const targets = imports.map((key) => {
      const [first = "", second = ""] = key.split("/");
      if (first === "") return this.#partOf(key.slice(1));
      return byName.get(wholeOf(first.startsWith("@") ? first + second : first));
    });
    for (const target of new Set(targets)) {
      if (!target || target === own) continue;
      target.importers++;
      target.isImportedBySource ||= !roleOfPath(path);
      own.usesShippedCode ||= target.isShipped === true;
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
  );
  if (!view.unfinished.includes("words")) layouts.set(view.stamp, layout);
  return layout;
}
