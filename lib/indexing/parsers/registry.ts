import { ENGINE_VERSION, FORMATS, type Format } from "../../model/formats.ts";
import type { Parser } from "./parser.ts";

const FORMAT_BY_PATTERN = new Map(
  FORMATS.flatMap((format) => format.files.split(" ").map((pattern) => [pattern, format] as const)),
);

/** The format of a file, by its name or else by the `#!` line that `head` starts with. */
export function formatOf(path: string, head = ""): Format | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  const extension = dot > 0 ? name.slice(dot).toLowerCase() : "";
  const byName = FORMAT_BY_PATTERN.get(name) ?? FORMAT_BY_PATTERN.get(`*${extension}`);
  if (byName) return byName;
  const interpreter = /^#!\s*(?:\S*\/)?(?:env\s+(?:-\S+\s+)*)?([a-z]+)/.exec(head)?.[1] ?? "";
  return FORMAT_BY_PATTERN.get(`#!${interpreter}`);
}

/** Loads the parser for a file, if its format has one. */
export async function parserFor(path: string, head = ""): Promise<Parser | undefined> {
  const format = formatOf(path, head);
  return format?.parser ? loadParser(format) : undefined;
}

export async function loadParser({ language, parser = "" }: Format): Promise<Parser> {
  const [folder, file = "", exported = file] = parser.split(/[/#]/);
  // The bundler takes in every module that one of these paths can name.
  const module: Record<string, Parser> = await (folder === "documents"
    ? import(`./documents/${file}.ts`)
    : import(`./languages/${file}.ts`));
  const loaded = module[exported];
  if (!loaded) throw new Error(`The parser of ${language}, "${parser}", is not exported.`);
  return loaded;
}

/** A file whose name says nothing may be a script in any of these languages. The sum rises with each of them. */
const SCRIPTS_VERSION = FORMATS.filter(({ files }) => files.includes("#!")).reduce(
  (sum, { version }) => sum + version,
  0,
);

/** Names the parser that a path gets, and its version: `python.2.1`. It reads no file and loads no parser. */
export function parserVersionOf(path: string): string {
  const format = formatOf(path);
  if (!format) return `script.${ENGINE_VERSION}.${SCRIPTS_VERSION}`;
  const { language, kind, version, parser } = format;
  if (!parser) return `${language}.lines`;
  return kind === "code" ? `${language}.${ENGINE_VERSION}.${version}` : `${language}.${version}`;
}
