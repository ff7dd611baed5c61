/** TOML files that also say under which name the code beside them is imported. */
import { posix } from "node:path";
import * as z from "zod";
import { IMPORT_ROOT } from "../../../model/references.ts";
import { fits } from "../code/imports.ts";
import { relativeKey } from "../code/module-keys.ts";
import { toml } from "../documents/toml.ts";
import type { Parser } from "../parser.ts";

/** No file has a key below this one, so it leads somewhere only where a Cargo.toml mounts a crate. */
export const CRATES = "/Cargo.toml";
/** A manifest names a few folders. */
const MAX_MOUNTS = 500;

type Mount = [prefix: string, key: string];

/** `mountsOf` gets what the schema accepts, and gives folders as the manifest writes them. */
function manifest<Content>(schema: z.ZodType<Content>, mountsOf: (content: Content) => Mount[]): Parser {
  return {
    async parse(text, path) {
      const structure = await toml.parse(text, path);
      if (structure.diagnostics.length > 0) return structure;
      const { parseTOML, getStaticTOMLValue } = await import("toml-eslint-parser");
      const { data } = schema.safeParse(getStaticTOMLValue(parseTOML(text, { tomlVersion: "1.1" })));
      const mounts = (data ? mountsOf(data) : []).map(([prefix, folder]): Mount => [prefix, relativeKey(path, folder)]);
      return { ...structure, references: { mounts: mounts.filter((pair) => pair.every(fits)).slice(0, MAX_MOUNTS) } };
    },
  };
}

const lenient = <Content>(schema: z.ZodType<Content>): z.ZodType<Content | undefined> =>
  schema.optional().catch(undefined);
const text = lenient(z.string());
const texts = lenient(z.array(z.string()));

const crate = (name: string): string => `${CRATES}/${name.replaceAll("-", "_")}`;

export const cargo = manifest(
  z.object({
    package: lenient(z.object({ name: text })),
    lib: lenient(z.object({ name: text, path: text })),
    dependencies: lenient(z.record(z.string(), lenient(z.object({ path: text, package: text })))),
  }),
  ({ package: own, lib, dependencies = {} }) => {
    const name = lib?.name ?? own?.name;
    const root = lib?.path ?? "src/lib.rs";
    const key = posix.basename(root) === "lib.rs" ? posix.dirname(root) : root.replace(/\.rs$/, "");
    // A dependency can be given another name than its own.
    const renamed = Object.entries(dependencies).flatMap(([alias, source]): Mount[] =>
      source?.path && source.package ? [[crate(alias), `${source.path}/src`]] : [],
    );
    return name ? [[crate(name), key], ...renamed] : renamed;
  },
);

export const pyproject = manifest(
  z.object({
    project: lenient(z.object({ name: text })),
    tool: lenient(
      z.object({
        pytest: lenient(z.object({ ini_options: lenient(z.object({ pythonpath: texts })) })),
        setuptools: lenient(
          z.object({
            "package-dir": lenient(z.object({ "": text })),
            packages: lenient(z.object({ find: lenient(z.object({ where: texts })) })),
          }),
        ),
      }),
    ),
  }),
  ({ project, tool: { pytest, setuptools } = {} }) => {
    const folders = [
      setuptools?.["package-dir"]?.[""],
      setuptools?.packages?.find?.where,
      pytest?.ini_options?.pythonpath,
    ];
    const roots = [".", ...folders.flatMap((folder) => folder ?? [])].map((folder): Mount => [IMPORT_ROOT, folder]);
    // By custom, the package is named after the project.
    const name = project?.name?.toLowerCase().replace(/[-.]/g, "_");
    return name ? [...roots, [name, `src/${name}`], [name, name]] : roots;
  },
);
