import { ENGINE_VERSION, FORMATS, type Format, formatOf } from "../../model/formats.ts";
import type { Parser } from "./parser.ts";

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
