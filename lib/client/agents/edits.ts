import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import * as z from "zod";
import { EARLIER_STDIO_ARGS, SERVER_NAME, type ServerSettings } from "../../server/mcp/client-settings.ts";

/**
 * The new text of a file, given its text with LF line ends, or undefined if it does not exist. An edit that would
 * overwrite what the user wrote throws, and its message says why the file is kept.
 */
export type Edit = (text: string | undefined) => string;

const BEGIN = "<!-- kairos:begin (kairos init --agents rewrites what is between these two markers) -->";
const END = "<!-- kairos:end -->";
const SECTION = /^<!-- kairos:begin .*-->$[\s\S]*?^<!-- kairos:end -->/m;

function appended(text: string, addition: string): string {
  if (text === "") return addition;
  return `${text}${text.endsWith("\n") ? "" : "\n"}${text.endsWith("\n\n") ? "" : "\n"}${addition}`;
}

/** Keeps one marked section of a Markdown file up to date, and adds it at the end if there is none. */
export function markedSection(body: string): Edit {
  const section = `${BEGIN}\n${body.trim()}\n${END}`;
  return (text = "") => {
    const markers = text.match(/^<!-- kairos:(begin|end) /gm)?.length ?? 0;
    if (markers === 0) return appended(text, `${section}\n`);
    if (markers === 2 && SECTION.test(text)) return text.replace(SECTION, () => section);
    throw new Error("its kairos:begin and kairos:end markers are not one pair; mend or remove them");
  };
}

/** A file that is ours alone. One of the same name without the markers is the user's. */
export function markedFile(heading: string, body: string): Edit {
  return (text) => {
    if (text !== undefined && !SECTION.test(text)) throw new Error("it holds your own text; delete it to get ours");
    return markedSection(body)(text ?? heading);
  };
}

/** Whether the settings need writing. Those that an earlier run wrote may be replaced, and the user's may not. */
function isOutdated(current: unknown, settings: ServerSettings, url: string | undefined): boolean {
  if (current === undefined) return true;
  const plain: unknown = JSON.parse(JSON.stringify(current));
  if (isDeepStrictEqual(plain, settings(url))) return false;
  if (isDeepStrictEqual(plain, settings(z.object({ url: z.string() }).safeParse(plain).data?.url))) return true;
  if (isDeepStrictEqual(plain, { ...settings(undefined), args: EARLIER_STDIO_ARGS })) return true;
  throw new Error(`it has your own "${SERVER_NAME}" server; remove that to get ours`);
}

function serverIn(file: unknown, table: string): unknown {
  const servers = z.looseObject({ [table]: z.record(z.string(), z.unknown()).optional() }).safeParse(file);
  if (!servers.success) throw new Error(`it is not an object with a "${table}" object`);
  return servers.data[table]?.[SERVER_NAME];
}

/** Adds the server to a JSON file in place, so that comments, order and indentation stay. */
export function jsonServer(table: string, settings: ServerSettings, url: string | undefined): Edit {
  return (original) => {
    const text = original?.trim() ? original : "{}\n";
    const errors: ParseError[] = [];
    const file: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split("\n").length;
      throw new Error(`it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
    }
    if (!isOutdated(serverIn(file, table), settings, url)) return text;
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
    return applyEdits(text, modify(text, [table, SERVER_NAME], settings(url), { formattingOptions }));
  };
}

function readToml(text: string, problem: string): unknown {
  try {
    return parseToml(text);
  } catch (error) {
    throw new Error(`${problem} (${String(error).split("\n")[0]})`);
  }
}

/** Adds the server as a table of its own, since writing the whole file again would drop its comments. */
export function tomlServer(table: string, settings: ServerSettings, url: string | undefined): Edit {
  const written = new RegExp(`^\\[${table}\\.${SERVER_NAME}\\]\\n(?:\\w+ = .*(?:\\n|$))*`, "m");
  return (text = "") => {
    if (!isOutdated(serverIn(readToml(text, "it is not valid TOML"), table), settings, url)) return text;
    const block = `[${table}.${SERVER_NAME}]\n${stringifyToml(settings(url)).trim()}\n`;
    const edited = written.test(text) ? text.replace(written, () => block) : appended(text, block);
    readToml(edited, `its layout leaves no place for a [${table}.${SERVER_NAME}] table`);
    return edited;
  };
}
