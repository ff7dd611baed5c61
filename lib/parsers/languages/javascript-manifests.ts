import * as z from "zod";
import { MAX_DECLARATIONS } from "../../model/references.ts";
import { fits } from "../code/imports.ts";
import { relativeKey } from "../code/module-keys.ts";
import { json } from "../documents/json.ts";
import type { Parser } from "../parser.ts";
import { ECMASCRIPT, packageKey } from "./javascript.ts";

const manifestSchema = z.object({
  name: z.string().optional(),
  compilerOptions: z
    .object({ baseUrl: z.string().optional(), paths: z.record(z.string(), z.array(z.string())).optional() })
    .optional(),
});

/** Where a package's source is usually kept. Its own `exports` name built files, which are not indexed. */
const SOURCE_FOLDERS = ["src", ".", "lib"];

/** JSON that also says where the imports of a workspace package or a path alias lead. */
export const javascriptManifests: Parser = {
  async parse(text, path) {
    const structure = await json.parse(text, path);
    if (structure.definitions.length === 0) return structure;
    const { parse } = await import("jsonc-parser");
    const mounts = mountsOf(manifestSchema.safeParse(parse(text)).data ?? {}, path);
    return {
      ...structure,
      references: { mounts: mounts.filter((pair) => pair.every(fits)).slice(0, MAX_DECLARATIONS) },
    };
  },
};

function mountsOf({ name, compilerOptions = {} }: z.infer<typeof manifestSchema>, path: string): [string, string][] {
  if (name) return SOURCE_FOLDERS.map((folder) => [packageKey(name), relativeKey(path, folder)]);
  const { baseUrl, paths = {} } = compilerOptions;
  const keyOf = (pattern: string): string => ECMASCRIPT.locate(pattern.replace(/\/?\*$/, ""), { path })[0] ?? "";
  const aliases = Object.entries(paths).flatMap(([alias, targets]) =>
    targets.map((target): [string, string] => [keyOf(alias), keyOf(`./${baseUrl ?? "."}/${target}`)]),
  );
  return baseUrl === undefined ? aliases : [...aliases, [packageKey(""), relativeKey(path, baseUrl)]];
}
