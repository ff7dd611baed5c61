import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import * as z from "zod";
import { innermost, listedArguments, SCOPE_ARGUMENTS } from "../../tools/arguments.ts";
import { renderEnvelope } from "../../tools/render.ts";
import type { Tool } from "../../tools/tool.ts";
import type { LocalTool } from "../local-tool.ts";
import { CHANGES_COMMAND } from "./changes.ts";
import type { CommandExtras } from "./extras.ts";
import { endProgress } from "./progress.ts";
import { LINE_COMMANDS } from "./ripgrep.ts";
import { print, sessionFor } from "./terminal.ts";

const COMMAND_EXTRAS: Record<string, CommandExtras | undefined> = { ...LINE_COMMANDS, kairos_changes: CHANGES_COMMAND };

const GROUPS: Record<string, string> = {
  well: "Named scopes for searches and traces",
  task: "The team's task board",
  memory: "Notes, conventions and decisions",
  board: "Where tasks and memory are kept",
  token: "Tokens for agents and CI",
  member: "People who sign in through OAuth",
  project: "The workspace's projects",
  ref: "A project's indexed branches and pull requests",
};

/** The command for some words, such as `task create`, with its group made on the way. */
export function commandAt(program: Command, words: string): Command {
  return words.split(" ").reduce((parent, word) => {
    const existing = parent.commands.find((command) => command.name() === word);
    return existing ?? parent.command(word).description((parent === program && GROUPS[word]) || "");
  }, program);
}

function helpFor(schema: z.core.$ZodType): string {
  const inner = innermost(schema);
  const description = z.globalRegistry.get(schema)?.description ?? z.globalRegistry.get(inner)?.description;
  const choices = inner instanceof z.ZodEnum ? inner.options.join(", ") : undefined;
  const fallback =
    schema instanceof z.ZodDefault && schema.def.defaultValue
      ? `default: ${JSON.stringify(schema.def.defaultValue)}`
      : undefined;
  return [description, choices, fallback].filter(Boolean).join("; ");
}

const isOptional = (schema: z.core.$ZodType): boolean => z.safeParse(schema, undefined).success;

/** A list, or a choice between one value and a list. */
function takesSeveral(schema: z.core.$ZodType): boolean {
  const inner = innermost(schema);
  return inner instanceof z.ZodArray || (inner instanceof z.ZodUnion && inner.options.some(takesSeveral));
}

/** A list may be given as one value with commas, or by repeating its flag. */
function collect(value: string, earlier?: string | string[]): string | string[] {
  return earlier === undefined ? value : [earlier, value].flat().flatMap((item) => item.split(","));
}

/** `--dry-run` for `dry_run`. The argument's own spelling works too. */
function addFlag(command: Command, name: string, schema: z.core.$ZodType, listed: boolean, letter?: string): string[] {
  const inner = innermost(schema);
  const options = [...new Set([name.replaceAll("_", "-"), name])].map((flag, index) => {
    const spellings = letter && index === 0 ? `-${letter}, --${flag}` : `--${flag}`;
    const option = new Option(inner instanceof z.ZodBoolean ? spellings : `${spellings} <value>`, helpFor(schema));
    return (inner instanceof z.ZodArray ? option.argParser(collect) : option).hideHelp(!listed || index > 0);
  });
  for (const option of options) command.addOption(option);
  if (inner instanceof z.ZodBoolean && z.safeParse(schema, undefined).data === true)
    command.option(`--no-${name.replaceAll("_", "-")}`);
  return options.map((option) => option.attributeName());
}

async function readStandardInput(): Promise<string> {
  const { decode } = await import("../../model/decode.ts");
  return decode(await buffer(process.stdin));
}

/** Makes a command from a tool's declaration. Values stay strings; `invoke` reads them as their types. */
export function addToolCommand(program: Command, tool: Tool | LocalTool, words: string): void {
  const command = commandAt(program, words)
    .description(tool.description)
    .aliases(tool.aliases ?? []);
  command.summary(tool.description.split(/(?<=[.:]) /)[0]?.replace(/[.:]$/, "") ?? "");
  const listed = listedArguments(tool);
  const shape: z.ZodRawShape = { ...listed, ...SCOPE_ARGUMENTS, ...listed };
  const positional = tool.positional ?? [];
  const extras = COMMAND_EXTRAS[tool.name];
  const attributes = new Map<string, string[]>();

  for (const [name, schema] of Object.entries(shape)) {
    // An optional positional argument is a flag as well, so `well create api --purpose …` works.
    if (!isOptional(schema) && positional.includes(name)) continue;
    const isShown = name in listed && !positional.includes(name);
    attributes.set(name, addFlag(command, name, schema, isShown, extras?.shortFlags?.[name]));
  }
  for (const name of positional) {
    const schema = shape[name] ?? z.never();
    // A query needs no quotes.
    const label = name === "query" || takesSeveral(schema) ? `${name}...` : name;
    command.argument(attributes.has(name) ? `[${label}]` : `<${label}>`, helpFor(schema));
  }
  extras?.declare?.(command);

  command.action(async () => {
    const flags = command.optsWithGlobals<Record<string, unknown>>();
    const args: Record<string, unknown> = {};
    for (const [name, keys] of attributes)
      args[name] = keys.map((key) => flags[key]).find((value) => value !== undefined);
    for (const [index, name] of positional.entries()) {
      const value: unknown = command.processedArgs[index];
      if (Array.isArray(value) && value.length === 0) continue;
      args[name] = (name === "query" && Array.isArray(value) ? value.join(" ") : value) ?? args[name];
    }
    if (tool.piped && args[tool.piped] === "-") args[tool.piped] = await readStandardInput();
    const [missing] =
      Object.entries(listed).find(([name, schema]) => args[name] === undefined && !isOptional(schema)) ?? [];
    if (missing) command.error(`error: required option '--${missing.replaceAll("_", "-")}' not specified`);
    const given = extras?.readArguments?.(args, command) ?? args;
    const envelope = await sessionFor(command).call(tool, given);
    await endProgress();
    if (!extras || flags.json || envelope.status === "error") print(command, tool, envelope);
    else await extras.write(renderEnvelope(tool, envelope), envelope, given, command);
  });
}
