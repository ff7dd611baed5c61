import { type Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../../model/version.ts";
import { REPLY_FORMS } from "../../server/mcp/replies.ts";
import { CODE_TOOLS } from "../../tools/code/index.ts";
import type { Tool } from "../../tools/tool.ts";
import type { LocalTool } from "../local-tool.ts";
import { proxyEveryRequest } from "../proxy.ts";
import { localFailure } from "../session.ts";
import { CommandLine } from "./command-line.ts";
import { EXIT, print } from "./terminal.ts";
import { addToolCommand } from "./tool-command.ts";

/** With none of these, only a server makes requests other than those to `KAIROS_URL`. */
const REMOTE_STORES = ["LIBSQL_URL", "CHROMA_URL", "CHROMA_API_KEY", "KAIROS_EMBEDDINGS_URL"];

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

/** Most commands come from the tools' declarations. The others load their code only when they run. */
export function createProgram(tools: (Tool | LocalTool)[]): Command {
  const program = new CommandLine("kairos")
    .description("One map of the code and one task board for every coding agent on a team.")
    .version(VERSION)
    .option("--json", "print the result's envelope as JSON")
    .option("--url <url>", "the server to call, in place of KAIROS_URL")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see how it is used.")
    .exitOverride();

  program
    .command("serve")
    .description("Index a folder, and serve MCP, REST and the web workspace")
    .argument("[dir]", "by default the workspace that this folder is in")
    .option("--port <n>", "by default 7420, or any free port if that is taken", parsePort)
    .option("--host <h>", "the address to listen on", "127.0.0.1")
    .option("--no-ingest", "serve what is indexed already")
    .action(async (dir, flags, command) => (await import("./commands/serve.ts")).serve(dir, flags, command));

  program
    .command("mcp")
    .description("Speak MCP over standard input and output")
    .option("--agent-id <name>", "by default a new name for each process")
    .addOption(new Option("--reply <form>", "fields and text, or text alone").choices(REPLY_FORMS).default("both"))
    .option("--reply-bytes <n>", "the most that a reply of text alone holds; by default 8192")
    .option("--toolsets <list>", "any of code, board, memory and core; by default all")
    .action(async (flags, command) => (await import("./commands/mcp.ts")).mcp(flags, command));

  program
    .command("hook")
    .description("Tell a coding client's agent what its edits broke and whom they collide with")
    .action(async () => (await import("../hook/hook.ts")).hook());

  for (const tool of tools) if (tool.command) addToolCommand(program, tool, tool.command);
  return program;
}

/** Loading every tool and declaring its flags takes longer than a search, so a known first word gets only its own. */
async function toolsFor(firstWord = ""): Promise<(Tool | LocalTool)[]> {
  const isNamed = ({ command }: Tool | LocalTool): boolean => command?.split(" ")[0] === firstWord;
  const tools = CODE_TOOLS.some(isNamed) ? CODE_TOOLS : (await import("../registry.ts")).CLIENT_TOOLS;
  return tools.some(isNamed) ? tools.filter(isNamed) : tools;
}

export async function main(argv: string[]): Promise<void> {
  // `kairos search … | head` closes the pipe early, which is no failure.
  process.stdout.on("error", () => process.exit());
  const program = createProgram(await toolsFor(argv.slice(2).find((word) => word !== "--json")));
  try {
    if (argv.includes("serve") || REMOTE_STORES.some((name) => process.env[name])) await proxyEveryRequest();
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    else print(program, { render: () => "" }, localFailure(error));
  }
}
