import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { createProgram } from "../../lib/client/cli/main.ts";
import * as library from "../../lib/client/library.ts";
import { CLIENT_TOOLS } from "../../lib/client/registry.ts";
import { ERROR_STATUS } from "../../lib/model/errors.ts";
import { createApp } from "../../lib/server/app.ts";
import { inputSchema } from "../../lib/tools/json-schema.ts";
import { TOOLS } from "../../lib/tools/registry.ts";

/** An argument that comes to take a second type still takes its first. */
function argumentFacts(name, { type, anyOf = [], enum: values = [], default: fallback }) {
  const byDefault = fallback === undefined ? "" : ` = ${JSON.stringify(fallback)}`;
  return [
    ...[type, ...anyOf.map((choice) => choice.type)].map((each) => `takes ${name}: ${each}${byDefault}`),
    ...values.map((value) => `takes ${name} = ${value}`),
  ];
}

function toolFacts(door, tool) {
  const { properties, required = [] } = inputSchema(tool);
  const facts = [
    `needs only (${required})`,
    ...(tool.toolset ? [`is in the toolset ${tool.toolset}`] : []),
    ...(tool.roles ?? []).map((role) => `is open to ${role}`),
    ...(tool.positional ?? []).map((name, index) => `takes ${name} in place ${index + 1}`),
    ...Object.entries(properties).flatMap(([name, schema]) => argumentFacts(name, schema)),
  ];
  return facts.map((fact) => `${door} ${tool.name} ${fact}`);
}

/** The flags of a tool's command follow from its arguments, so only the other commands list theirs. */
function commandFacts(command, words = "kairos") {
  const isTool = CLIENT_TOOLS.some((tool) => `kairos ${tool.command}` === words);
  return [
    `command ${words}`,
    ...(isTool ? [] : command.options.map((option) => `command ${words} ${option.long}`)),
    ...command.commands.flatMap((child) =>
      [child.name(), ...child.aliases()].flatMap((name) => commandFacts(child, `${words} ${name}`)),
    ),
  ];
}

/** Every public name, as one fact a line. A later release may add facts, and may take none away. */
export function publicSurface() {
  const { inputs = {}, outputs = {} } = parse(readFileSync("action.yml", "utf8"));
  const routes = createApp({ open: () => ({}) }).routes.filter(({ method }) => method !== "ALL");
  const facts = [
    ...TOOLS.flatMap((tool) => toolFacts("tool", tool)),
    ...CLIENT_TOOLS.filter((tool) => tool.local).flatMap((tool) => toolFacts("local tool", tool)),
    ...commandFacts(createProgram(CLIENT_TOOLS)),
    ...Object.keys(library).map((name) => `function ${name}`),
    ...routes.filter(({ path }) => !path.startsWith("/assets/")).map(({ method, path }) => `route ${method} ${path}`),
    ...Object.entries(ERROR_STATUS).map(([code, status]) => `error ${code} ${status}`),
    ...Object.keys(inputs).map((name) => `action input ${name}`),
    ...Object.keys(outputs).map((name) => `action output ${name}`),
  ];
  return [...new Set(facts)].sort();
}
