/** Adds the server and the hook to a client's settings in place, so that comments, order and indentation stay. */
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  type JSONPath,
  modify,
  type ParseError,
  parse as parseJsonc,
  printParseErrorCode,
} from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import * as z from "zod";
import { type AgentClient, SERVER_NAME } from "../../server/mcp/client-settings.ts";
import { appended, type Edit, without } from "./edits.ts";
import { HOOK_COMMAND, type HookSettings } from "./hook-settings.ts";

const tableSchema = z.record(z.string(), z.unknown());
type Table = z.output<typeof tableSchema>;

function tableIn(file: unknown, name: string): Table {
  const parsed = z.looseObject({ [name]: tableSchema.optional() }).safeParse(file);
  if (!parsed.success) throw new Error(`it is not an object with a "${name}" object`);
  return parsed.data[name] ?? {};
}

function readJson(text: string): unknown {
  const errors: ParseError[] = [];
  const file: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return file;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new Error(`it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
}

function readToml(text: string, problem = "it is not valid TOML"): unknown {
  try {
    return JSON.parse(JSON.stringify(parseToml(text)));
  } catch (error) {
    throw new Error(`${problem} (${String(error).split("\n")[0]})`);
  }
}

const orEmptyJson = (text?: string): string => (text?.trim() ? text : "{}\n");

/** `undefined` deletes, and the index -1 appends. */
function setJson(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** Without a table that has become empty. Gives nothing for a file that then says nothing. */
function tidied(text: string, table: string): string | undefined {
  const rest = Object.keys(tableIn(readJson(text), table)).length === 0 ? setJson(text, [table], undefined) : text;
  return /^\{\s*("version": \d+\s*)?\}\s*$/.test(rest) ? undefined : rest;
}

/** Whether some settings are what any run of ours writes, or a part of that. The user's own may not be touched. */
function requireOurs(current: unknown, { settings }: AgentClient): void {
  const fields = tableSchema.safeParse(current).data ?? { current };
  const ours = settings(z.string().safeParse(fields.url ?? fields.httpUrl).data);
  if (Object.entries(fields).every(([name, value]) => isDeepStrictEqual(value, ours[name]))) return;
  throw new Error(`it has your own "${SERVER_NAME}" server, which is yours to change or remove`);
}

/** The settings of our server that a file has, if any. */
function serverIn(file: unknown, client: AgentClient): unknown {
  const current = tableIn(file, client.table)[SERVER_NAME];
  if (current !== undefined) requireOurs(current, client);
  return current;
}

function jsonServer(client: AgentClient, url: string | undefined): Edit {
  const [path, wanted] = [[client.table, SERVER_NAME], client.settings(url)];
  return {
    apply(original) {
      const text = orEmptyJson(original);
      const current = JSON.stringify(serverIn(readJson(text), client));
      return current === JSON.stringify(wanted) ? text : setJson(text, path, wanted);
    },
    undo: (text) =>
      serverIn(readJson(orEmptyJson(text)), client) ? tidied(setJson(text, path, undefined), client.table) : text,
  };
}

/** The server is a table of its own, since writing the whole file again would drop its comments. */
function tomlServer(client: AgentClient, url: string | undefined): Edit {
  const heading = `[${client.table}.${SERVER_NAME}]`;
  const written = new RegExp(`^\\[${client.table}\\.${SERVER_NAME}\\]\\n(?:\\w+ = .*(?:\\n|$))*`, "m");
  const noPlace = `its layout leaves no place for a ${heading} table`;
  return {
    apply(text = "") {
      if (isDeepStrictEqual(serverIn(readToml(text), client), client.settings(url))) return text;
      const block = `${heading}\n${stringifyToml(client.settings(url)).trim()}\n`;
      const edited = written.test(text) ? text.replace(written, () => block) : appended(text, block);
      readToml(edited, noPlace);
      return edited;
    },
    undo(text) {
      if (!serverIn(readToml(text), client)) return text;
      const rest = without(text, written);
      if (serverIn(readToml(rest ?? "", noPlace), client)) throw new Error(noPlace);
      return rest;
    },
  };
}

export function serverEdit(client: AgentClient, url: string | undefined): Edit {
  return client.format === "json" ? jsonServer(client, url) : tomlServer(client, url);
}

const hookEntrySchema = z.looseObject({ command: z.string().optional(), hooks: z.array(z.unknown()).optional() });

/** Whether an entry runs our command and nothing else. */
function isOurHook(entry: unknown): boolean {
  const { command, hooks } = hookEntrySchema.safeParse(entry).data ?? {};
  return hooks ? hooks.length > 0 && hooks.every(isOurHook) : command === HOOK_COMMAND;
}

function entriesOf(text: string, event: string): unknown[] {
  const entries = tableIn(readJson(text), "hooks")[event] ?? [];
  if (!Array.isArray(entries)) throw new Error(`its "${event}" hooks are not a list`);
  return entries;
}

/** One entry for each event, beside the user's own hooks. An entry of the user's that runs the hook stands for ours. */
export function hooksEdit({ version, hooks }: HookSettings): Edit {
  function withEntry(text: string, [event, [entry]]: [string, object[]]): string {
    const entries = entriesOf(text, event);
    const at = entries.findIndex(isOurHook);
    const isPresent =
      at < 0 ? /kairos hook\b/.test(JSON.stringify(entries)) : JSON.stringify(entries[at]) === JSON.stringify(entry);
    return isPresent ? text : setJson(text, ["hooks", event, at], entry);
  }
  function withoutEntry(text: string, event: string): string {
    const entries = entriesOf(text, event);
    const at = entries.findIndex(isOurHook);
    return at < 0 ? text : setJson(text, entries.length > 1 ? ["hooks", event, at] : ["hooks", event], undefined);
  }
  return {
    apply: (text) =>
      Object.entries(hooks).reduce(withEntry, text?.trim() ? text : `${JSON.stringify({ version }, null, 2)}\n`),
    undo(text) {
      const rest = Object.keys(hooks).reduce(withoutEntry, orEmptyJson(text));
      return rest === orEmptyJson(text) ? text : tidied(rest, "hooks");
    },
  };
}
