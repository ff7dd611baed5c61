import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";
import * as z from "zod";
import { HiveError, unwrap } from "../../model/errors.ts";
import { renderGrant } from "../../tools/admin/accounts.ts";
import { whoami } from "../../tools/admin/whoami.ts";
import { credentialsFile, saveToken } from "../credentials.ts";
import { defineLocalTool } from "../local-tool.ts";
import { Session } from "../session.ts";
import { serverUrlSchema } from "../settings.ts";

async function askForToken(): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  process.stderr.write("Paste your token (it is not shown): ");
  // With no output to echo to, what is typed stays off the screen.
  const terminal = createInterface({ input: process.stdin, terminal: true });
  try {
    for await (const line of terminal) return line;
    return "";
  } finally {
    terminal.close();
    process.stderr.write("\n");
  }
}

export const login = defineLocalTool({
  name: "kairos_login",
  description: "Check a token with a server and save it for that server. It is asked for, or read from standard input.",
  command: "login",
  effect: "write",
  scope: "workspace",
  input: {
    url: serverUrlSchema.describe("The workspace's address"),
    token: z.string().optional().describe("The token, where your shell's history does not matter"),
  },
  positional: ["url"],

  async run({ url, token: given }, { cwd, env }) {
    const token = (given ?? (await askForToken())).trim();
    if (!/^[!-~]+$/.test(token)) {
      throw new HiveError("invalid", "Give the token alone: paste it when asked, or pipe it to this command.");
    }
    const { name, role, projects } = unwrap(await new Session({ cwd, url, env: { KAIROS_TOKEN: token } }).call(whoami));
    saveToken(url, token, env);
    return { url, name, role, projects, file: credentialsFile(env) };
  },

  render: (saved) => `Signed in to ${saved.url} as ${saved.name}, ${renderGrant(saved)}. Saved in ${saved.file}.`,
});
