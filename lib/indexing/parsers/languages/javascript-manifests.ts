import { posix } from "node:path";
import * as z from "zod";
import { MAX_DECLARATIONS, MAX_REFERENCE_LENGTH } from "../../../model/references.ts";
import { relativeKey } from "../code/module-keys.ts";
import { json } from "../documents/json.ts";
import { locate, packageKey } from "../ecmascript/module-keys.ts";
import { toolSettings } from "../ecmascript/tooling.ts";
import type { Parser } from "../parser.ts";

type Mount = [prefix: string, key: string];

/** One field of a wrong type does not cost the others. */
const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const packageSchema = z.object({
  name: lenient(z.string()),
  exports: z.unknown().optional(),
  imports: lenient(z.record(z.string(), z.unknown())),
  source: z.unknown().optional(),
  module: z.unknown().optional(),
  main: z.unknown().optional(),
});

const configSchema = z.object({
  extends: lenient(z.union([z.string(), z.array(z.string())])),
  compilerOptions: z.object({
    baseUrl: lenient(z.string()),
    paths: lenient(z.record(z.string(), z.array(z.string()))),
  }),
});

/** Where a package's source is usually kept. */
const SOURCE_FOLDERS = ["src", ".", "lib"];
/** Where a build puts its output, which is not indexed. Below these, it repeats the layout of the source. */
const BUILT = /^\.\/(?:dist|build|out|lib|esm?|cjs)\/(?:(?:esm?|cjs|mjs|commonjs|types|src)\/)*/;
/** Conditions such as `node` and `import` nest no deeper than this. */
const MAX_CONDITIONS = 8;

/** JSON that also says where the imports of a workspace package or a path alias lead. */
export const javascriptManifests: Parser = {
  async parse(text, path) {
    const structure = await json.parse(text, path);
    const isPackage = /(?:^|\/)package\.json$/.test(path);
    // A tsconfig.json can extend a file of any name.
    const isJest = /(?:^|\/)jest[\w.-]*\.json$/.test(path);
    if (structure.definitions.length === 0 || !(isPackage || isJest || text.includes('"compilerOptions"')))
      return structure;
    const { parse } = await import("jsonc-parser");
    const manifest = parse(text);
    const jest = Object.entries((isJest ? manifest : manifest?.jest) ?? {});
    const { imports, mounts: mapped } = toolSettings(
      jest.map(([key, value]) => [key, value, 1]),
      path,
    );
    const stated = [...(isPackage ? packageMounts(manifest, path) : aliasMounts(manifest, path)), ...mapped];
    const distinct = [...new Map(stated.map((mount) => [mount.join("\n"), mount])).values()];
    const mounts = distinct.filter((mount) => mount.every(({ length }) => length <= MAX_REFERENCE_LENGTH));
    const setUp = imports.length > 0 && { family: "javascript", imports: imports.slice(0, MAX_DECLARATIONS) };
    return { ...structure, references: { mounts: mounts.slice(0, MAX_DECLARATIONS), ...setUp } };
  },
};

/** `./tools/*.js` gives the key of `./tools`, since a mount stands for all that lies below it. */
function keyOf(pattern: string, path: string): string {
  return locate(pattern.replace(/\/?\*.*$/, ""), path)[0] ?? "/";
}

function packageMounts(manifest: unknown, path: string): Mount[] {
  const { name, exports, imports = {}, source, module, main } = packageSchema.safeParse(manifest).data ?? {};
  const keysOf = (target: unknown): string[] =>
    filesOf(target).flatMap((file) => sourcesOf(file).map((each) => keyOf(each, path)));
  const own = Object.entries(imports).flatMap(([alias, target]) =>
    keysOf(target).map((key): Mount => [keyOf(alias, path), key]),
  );
  if (!name) return own;

  const hasSubpaths = typeof exports === "object" && Object.keys(exports ?? {}).some((key) => key.startsWith("."));
  const entries = [source, module, main].flatMap(filesOf).map((file) => `./${file.replace(/^\.\//, "")}`);
  const subpaths = hasSubpaths ? Object.entries(exports ?? {}) : [[".", exports ?? entries] as const];
  const customary = (subpath: string): string[] =>
    SOURCE_FOLDERS.map((folder) => keyOf(`./${folder}/${subpath}`, path));
  const offered = subpaths
    // A whole name is tried before a pattern.
    .toSorted(([a], [b]) => Number(a.includes("*")) - Number(b.includes("*")))
    .flatMap(([subpath, target]) => {
      const prefix = keyOf(`${name}/${subpath}`, path);
      const keys = keysOf(target);
      const isCustomary = keys[0] === undefined || keys[0].replace(/\/index$/, "") === customary(subpath)[0];
      if (isCustomary) return [];
      // Only the longest prefix is tried, so each has the customary places behind it.
      return [...keys, ...(prefix === packageKey(name) ? [] : customary(subpath))].map((key): Mount => [prefix, key]);
    });
  return [...own, ...offered, ...customary(".").map((key): Mount => [packageKey(name), key])];
}

/** The files that a target names under any condition. */
function filesOf(target: unknown): string[] {
  let level = [target];
  for (let depth = 0; depth < MAX_CONDITIONS; depth++) {
    level = level.flatMap((each) => (typeof each === "object" && each ? Object.values(each) : each));
  }
  return level.filter((each): each is string => typeof each === "string" && !/\.(?:json|css|wasm)$/.test(each));
}

/** For a built file, the places where its source may be, and then the file itself. */
function sourcesOf(file: string): string[] {
  const rest = file.replace(BUILT, "");
  return rest === file ? [file] : [`./src/${rest}`, file, `./${rest}`, `./lib/${rest}`];
}

function aliasMounts(config: unknown, path: string): Mount[] {
  const { compilerOptions, extends: bases = [] } = configSchema.safeParse(config).data ?? {};
  const { baseUrl, paths = {} } = compilerOptions ?? {};
  // A `baseUrl` that is inherited is most often the folder of the file that has it.
  const inherited = [bases].flat().flatMap((base) => (base.startsWith("../") ? posix.dirname(base) : []));
  const starts = baseUrl === undefined ? [".", ...inherited] : [baseUrl];
  const aliases = Object.entries(paths).flatMap(([alias, targets]) =>
    starts.flatMap((start) =>
      targets.map((target): Mount => [keyOf(alias, path), keyOf(`./${start}/${target}`, path)]),
    ),
  );
  return baseUrl === undefined ? aliases : [...aliases, [packageKey(""), relativeKey(path, baseUrl)]];
}
