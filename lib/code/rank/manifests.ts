/** Reads what a package's manifest says of it. A wrong guess only moves a rank, so patterns do where parsers would. */
import type { Match } from "../../model/search.ts";
import { withoutExtension } from "./file-name.ts";
import { allOf, anyOf, exactly, factToken, pathToken } from "./matches.ts";

interface Format {
  /** A whole name, or `*` and an extension. Such a file is named after its package. */
  files: string[];
  name?: RegExp;
  /** The folders that its build ships unasked. Without any, all are shipped. */
  ships?: string[];
  /** What says where its code is. Each quoted path in there is shipped, and the first is where the package starts. */
  paths?: RegExp;
  isPrivate?: RegExp;
}

const JSON_NAME = /"name"\s*:\s*"([^"]+)"/;
const ASSIGNED_NAME = /^\s*name\s*[=:]\s*["']?([\w.-]+)["']?,?\s*$/m;

const FORMATS: Format[] = [
  {
    files: ["package.json"],
    name: JSON_NAME,
    ships: ["src", "lib"],
    paths: /"(?:source|main|module|bin|exports|files)"\s*:\s*(?:"[^"]*"|\[[^\]]*|\{[^}]*)/g,
    isPrivate: /"private"\s*:\s*true/,
  },
  { files: ["pyproject.toml", "setup.py", "setup.cfg"], name: ASSIGNED_NAME, ships: ["src", "lib"] },
  {
    files: ["Cargo.toml"],
    name: ASSIGNED_NAME,
    ships: ["src"],
    paths: /^path\s*=\s*"[^"]*\.rs"/gm,
    isPrivate: /^publish\s*=\s*false/m,
  },
  { files: ["composer.json"], name: JSON_NAME, ships: ["src"], paths: /"autoload"\s*:\s*\{[^}]*/g },
  { files: ["*.gemspec"], ships: ["lib", "app", "exe"] },
  { files: ["pom.xml"], name: /(?:<parent>.{0,2000}?<\/parent>.{0,2000}?)?<artifactId>([^<]+)/s, ships: ["src"] },
  { files: ["build.gradle", "build.gradle.kts", "build.sbt"], ships: ["src"] },
  { files: ["mix.exs", "pubspec.yaml"], name: /(?:^name: |\bapp: :)(\w+)/m, ships: ["lib"] },
  { files: ["Package.swift"], ships: ["Sources"] },
  { files: ["go.mod"], name: /^module\s+(\S+)/m },
  { files: ["*.csproj"], isPrivate: /<IsPackable>false/i },
];

const DESCRIPTION = /\b(?:description|summary)"?\s*(?:[=:]\s*(?:"{1,3}|')\s*|>\s*)([^"'<\n][^"<\n]{8,})/i;

export interface Manifest {
  path: string;
  /** With a slash at its end, unless it is the project's root. */
  folder: string;
  name: string;
  description?: string;
  isPrivate: boolean;
  /** The files and folders directly in it that it ships. Undefined if it ships all. */
  ships?: Set<string>;
  /** From its folder. */
  declaredPaths: string[];
  /** All that may be the name of a package that it depends on. */
  mentions: Set<string>;
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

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
  const declaredPaths = (format.paths ? (text.match(format.paths) ?? []) : [])
    .flatMap((declaration) => [...declaration.matchAll(/"(?:\.\/)?([^"]*)"(\s*:)?/g)])
    .flatMap(([, value, isKey]) => (value && !isKey ? value : []));
  const importedAs = nameOf(name).toLowerCase().replaceAll("-", "_");
  const shipped = [...(format.ships ?? []), importedAs, ...declaredPaths.map((each) => each.split("/")[0] ?? "")];
  const words = text.match(/[\w@][\w@./-]*/g) ?? [];
  return {
    path,
    folder,
    name,
    description: DESCRIPTION.exec(text)?.[1]?.replace(/[\s',]{1,9}$/, ""),
    isPrivate: format.isPrivate?.test(text) ?? false,
    ships: format.ships && new Set(shipped.map(withoutExtension)),
    declaredPaths,
    mentions: new Set(words.flatMap((word) => [word, nameOf(word).replace(/\.csproj$/, "")])),
  };
}
