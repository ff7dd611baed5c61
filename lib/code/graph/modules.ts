import type { Mount } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths, isWithin } from "../../model/paths.ts";
import { IMPORT_ROOT } from "../../model/references.ts";
import { type LoadedFiles, moduleLookup } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import type { File, Rule } from "./nodes.ts";
import { spellingsOf, TERMS } from "./terms.ts";

/** Folders that are on the import path by custom, whatever the manifests say. */
const SOURCE_FOLDER = /\/(?:src|lib|python)$/;

/** A header, and the source files that stand beside it. */
const NEAREST_FILES = 3;

export interface Module {
  files: File[];
  /** `global` if the files have the module's name but lie where nothing says that imports are looked for. */
  rule: Extract<Rule, "import" | "global">;
}

const NO_MODULE: Module = { files: [], rule: "import" };

/** Finds the files that an import means, and the other way round. */
export class Modules {
  readonly #mounts: Memo<undefined, Map<string, Mount[]>>;
  readonly #known: Memo<string, Module>;

  constructor(private readonly loaded: LoadedFiles) {
    this.#known = new Memo(loaded);
    this.#mounts = new Memo(loaded);
  }

  /** The module of the first key that has any files. All are asked for at once, since each miss costs a round trip. */
  find(keys: string[], importer: File): Module {
    return this.#known.get(`${importer.stored.version} ${keys.join(" ")}`, () => {
      const candidates = keys.flatMap((key) => [key, ...this.#mounted(key, importer)]);
      return candidates.map((key) => this.#moduleOf(key, importer)).find(({ files }) => files.length > 0) ?? NO_MODULE;
    });
  }

  files(keys: string[], importer: File): File[] {
    return this.find(keys, importer).files;
  }

  /** Every key by which an import could name the file. */
  keysOf(file: File): string[] {
    const mounts = this.loaded.mounts.filter(({ prefix }) => prefix !== IMPORT_ROOT);
    return (file.stored.references.modules ?? []).flatMap((own) => [
      ...spellingsOf(own),
      ...mounts
        .filter(({ key }) => isWithin(own, key.replace(/\/$/, "")))
        .map(({ prefix, key }) => (own === key ? prefix : prefix + own.slice(key.replace(/\/$/, "").length))),
    ]);
  }

  /** What manifests say of exactly this prefix. */
  mountsAt(prefix: string): Mount[] {
    const byPrefix = this.#mounts.get(undefined, () => groupBy(this.loaded.mounts, (mount) => mount.prefix));
    return byPrefix.get(prefix) ?? [];
  }

  /** Where manifests say that a key is: by its longest prefix, and the manifest nearest to the importer first. */
  #mounted(key: string, importer: File): string[] {
    for (let end = key.length; end > 0; end = key.lastIndexOf("/", end - 1)) {
      const mounts = this.mountsAt(key.slice(0, end));
      if (mounts.length === 0) continue;
      return nearestFirst(mounts, importer, ({ path }) => path).map((mount) =>
        (mount.key + key.slice(end)).replace("//", "/"),
      );
    }
    return [];
  }

  #moduleOf(key: string, importer: File): Module {
    const found = this.#candidates(key, importer);
    const ownKey = (file: File): string | undefined =>
      file.stored.references.modules?.find((own) => (key.startsWith("/") ? own === key : own.endsWith(`/${key}`)));
    const byKey = groupBy(
      found.filter(({ family }) => family === importer.family),
      ownKey,
    );
    if (key.startsWith("/")) return { files: byKey.get(key) ?? [], rule: "import" };

    // What stands before the key in a file's own is the folder in which the key would start.
    const startOf = (own: string): string => own.slice(0, -key.length - 1);
    const nearness = (own: string): number => sharedSegments(own.slice(1, -key.length), importer.path);
    const fitting = [...byKey.keys()]
      .filter((own) => own !== undefined)
      .filter((own) => !this.#isInsideModule(startOf(own), importer))
      .sort((a, b) => nearness(b) - nearness(a) || a.length - b.length);
    const onPath = fitting.find((own) => this.#isOnImportPath(startOf(own), importer));
    const own = onPath ?? fitting[0];
    return own === undefined ? NO_MODULE : { files: byKey.get(own) ?? [], rule: onPath ? "import" : "global" };
  }

  /** The files that have a key. Hundreds may be called `core.h`, and an include means one of the nearest. */
  #candidates(key: string, importer: File): File[] {
    const lookup = moduleLookup(TERMS.module(importer.family, key));
    if (!importer.looksUp("globals") || key.startsWith("/")) return this.loaded.find(lookup).files;
    const listed = this.loaded.list({ ...lookup, contentUpTo: NEAREST_FILES });
    const shortestFirst = listed.toSorted((a, b) => a.path.length - b.path.length || comparePaths(a.path, b.path));
    return this.loaded.load(nearestFirst(shortestFirst, importer, ({ path }) => path).slice(0, NEAREST_FILES));
  }

  #isInsideModule(folder: string, importer: File): boolean {
    return folder !== "" && importer.looksUp("top-level-modules") && this.#moduleOf(folder, importer).files.length > 0;
  }

  #isOnImportPath(folder: string, importer: File): boolean {
    if (!importer.looksUp("top-level-modules") || `/${importer.path}`.startsWith(`${folder}/`)) return true;
    return SOURCE_FOLDER.test(folder) || this.mountsAt(IMPORT_ROOT).some(({ key }) => key === folder);
  }
}

/** How many leading folders two paths have in common. */
function sharedSegments(a: string, b: string): number {
  const others = b.split("/");
  const folders = a.split("/").slice(0, -1);
  const differs = folders.findIndex((folder, index) => folder !== others[index]);
  return differs < 0 ? folders.length : differs;
}

export function nearestFirst<Item>(items: Item[], { path }: File, pathOf: (item: Item) => string): Item[] {
  return items.toSorted((a, b) => sharedSegments(pathOf(b), path) - sharedSegments(pathOf(a), path));
}

/** Whether two files belong to one module or package. */
export function shareModule(a: File, b: File): boolean {
  return a === b || a.stored.references.modules?.[0] === b.stored.references.modules?.[0];
}
