/** Reads what a package's manifest says of it. A wrong guess only moves a rank, so patterns do where parsers would. */
import type { Match } from "../../model/search.ts";
import { withoutExtension } from "./file-name.ts";
import { allOf, anyOf, exactly, factToken, pathToken } from "./matches.ts";

interface Format {
  /** A whole name, or `*` and an extension. Such a file is named after its package. */
  files: string[];
  name?: RegExp;
  /** Without this, the manifest says nothing of what is shipped. */
  shipping?: {
    /** The files that it speaks for. */
    sources: RegExp;
    /** The folders that are shipped unasked, besides one with the package's name. */
    folders: string[];
    /** Each quoted path in what this finds is shipped too. */
    paths?: RegExp;
    /** An application is run where it lies, so all its folders are in use. */
    isLibrary?: RegExp;
  };
}

const JSON_NAME = /"name"\s*:\s*"([^"]+)"/;
const ASSIGNED_NAME = /^[ \t]*name ?= ?["']?([\w.-]+)["']?,?\s*$/m;

const FORMATS: Format[] = [
  {
    files: ["package.json"],
    name: JSON_NAME,
    shipping: {
      sources: /\.[cm]?[jt]sx?$/,
      folders: ["src", "lib"],
      paths: /"(?:source|main|module|bin|exports|files)"\s*:\s*(?:"[^"]*"|\[[^\]]*|\{[^}]*)/g,
      isLibrary: /^(?!.*"private"\s*:\s*true).*"(?:exports|files|module|types)"\s*:/s,
    },
  },
  {
    files: ["pyproject.toml", "setup.py", "setup.cfg"],
    name: ASSIGNED_NAME,
    shipping: { sources: /\.pyi?$/, folders: ["src", "lib"], paths: /^\s*(?:packages|py[-_]modules) ?= ?\[[^\]]*/gm },
  },
  {
    files: ["Cargo.toml"],
    name: ASSIGNED_NAME,
    shipping: { sources: /\.rs$/, folders: ["src"], paths: /^path ?= ?"[^"]*\.rs"/gm },
  },
  {
    files: ["composer.json"],
    name: JSON_NAME,
    shipping: {
      sources: /\.php$/,
      folders: ["src"],
      paths: /"autoload"\s*:\s*\{[^}]*/g,
      isLibrary: /^(?!.*"type"\s*:\s*"project")/s,
    },
  },
  { files: ["*.gemspec"], shipping: { sources: /\.rb$/, folders: ["lib", "app", "exe"] } },
  { files: ["pom.xml"], name: /(?:<parent>.{0,2000}?<\/parent>.{0,2000}?)?<artifactId>([^<]+)/s },
  { files: ["build.gradle", "build.gradle.kts", "build.sbt", "Package.swift", "*.csproj"] },
  {
    files: ["mix.exs", "pubspec.yaml"],
    name: /(?:^name: |\bapp: :)(\w+)/m,
    shipping: { sources: /\.(?:ex|dart)$/, folders: ["lib"] },
  },
  { files: ["go.mod"], name: /^module\s+(\S+)/m },
];

/** Where a package starts if its manifest does not say, without the extension. `%` is its name. */
const USUAL_ENTRIES = "src/index src/lib src/main index src/%/__init__ %/__init__ lib/% src/% % main".split(" ");
/** A manifest names what a build makes of the source. */
const BUILT = /^(?:dist|build|out|lib)\/(?:(?:cjs|esm|types|src)\/)?/;

const DESCRIPTION = /\b(?:description|summary)"?\s*(?:[=:]\s*(?:"{1,3}|')\s*|>\s*)([^"'<\n][^"<\n]{8,})/i;

export interface Manifest {
  path: string;
  /** With a slash at its end, unless it is the project's root. */
  folder: string;
  name: string;
  description?: string;
  /** Whether it ships a path from its folder. Undefined where it does not say. */
  ships(path: string): boolean | undefined;
  /** The files at which it may start, likeliest first: from the project's root, and without their extensions. */
  entries: string[];
  /** All that may be the name of a package that it depends on. */
  mentions: Set<string>;
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The file or folder directly in a package's folder that a path from there is or lies in, without an extension. */
export const partNameOf = (path: string): string => withoutExtension(path.split("/", 1)[0] ?? "");

/** Finds the manifests, and perhaps a few other files. */
export const MANIFEST_FILES: Match = anyOf(
  FORMATS.flatMap(({ files }) => files).map((file) => {
    const extension = exactly(pathToken(file.slice(file.lastIndexOf(".") + 1)));
    return file.startsWith("*") ? extension : allOf([exactly(factToken("module", withoutExtension(file))), extension]);
  }),
);

export function readManifest(path: string, text: string): Manifest | undefined {
  const file = nameOf(path);
  const isNamedAfterIt = (format: Format): boolean => format.files.includes(`*${file.slice(file.lastIndexOf("."))}`);
  const format = FORMATS.find((each) => each.files.includes(file) || isNamedAfterIt(each));
  if (!format) return undefined;
  const folder = path.slice(0, -file.length);
  const name =
    format.name?.exec(text)?.[1] ?? (isNamedAfterIt(format) ? withoutExtension(file) : nameOf(folder.slice(0, -1)));
  const shipping = format.shipping?.isLibrary?.test(text) === false ? undefined : format.shipping;
  const declared = (format.shipping?.paths ? (text.match(format.shipping.paths) ?? []) : [])
    .flatMap((declaration) => [...declaration.matchAll(/["'](?:\.\/)?([^"']*)["'](\s*:)?/g)])
    .flatMap(([, value, isKey]) => (value && !isKey ? value : []));
  const importedAs = nameOf(name).toLowerCase().replaceAll("-", "_");
  const shipped = new Set([...(shipping?.folders ?? []), importedAs, ...declared].map(partNameOf));
  const starts = declared.slice(0, 1).flatMap((path) => [path.replace(BUILT, "src/"), path].map(withoutExtension));
  const words = text.match(/[\w@][\w@./-]*/g) ?? [];
  return {
    path,
    folder,
    name,
    description: DESCRIPTION.exec(text)?.[1]?.replace(/[\s',]{1,9}$/, ""),
    ships: (inner) => (shipping?.sources.test(inner) ? shipped.has(partNameOf(inner)) : undefined),
    entries: [...starts, ...USUAL_ENTRIES.map((entry) => entry.replace("%", importedAs))].map(
      (entry) => folder + entry,
    ),
    mentions: new Set(words.flatMap((word) => [word, nameOf(word).replace(/\.csproj$/, "")])),
  };
}
