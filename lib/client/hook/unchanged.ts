/**
 * Most tools edit nothing. This tells so with one run of git, and then needs neither a sync nor the
 * code of any tool: a store on this machine is looked at from outside, and a server is asked directly.
 */
import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { askGit } from "../../indexing/upload/git.ts";
import type { Envelope } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import { SECOND } from "../../model/time.ts";

/** Another process may write the store between our last read of it and our look at its files. */
const TRUST_STORE_FILES_FOR = 30 * SECOND;
/** The fields before the path, for each kind of line of `git status --porcelain=v2`. */
const STATUS_FIELDS = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) /;
const SETTINGS = ["KAIROS_URL", "KAIROS_SYNC", "LIBSQL_URL"];

/** How things stood when the hook last asked for news. */
export interface LastCheck {
  at: number;
  /** The workspace, and the state of its repository. */
  root: string;
  checkout: string;
  /** The state of the refs, as `kairos_news` gave it. */
  since: string;
  /** The files of a store on this machine, or else the request that asks the server. */
  store?: { files: string[]; state: string };
  address?: string;
}

export type News = Envelope<{ ref?: string | null; state: string }>;

/** The warnings which say that the ref is not as the files are. */
export function staleWarnings(news: News): string[] {
  return news.status === "ok" ? (news.warnings ?? []).filter((warning) => warning.includes("may be stale")) : [];
}

export const digestOf = (parts: unknown[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** What changes with any write to these files. */
export function stateOfFiles(files: string[]): string {
  const stats = files.map((file) => lstatSync(file, { throwIfNoEntry: false }));
  return digestOf(stats.map((each) => each && [each.ino, each.size, each.mtimeMs, each.ctimeMs]));
}

/** What changes with the commit, the branch, the settings and any uncommitted file. Nothing outside git. */
export async function stateOfCheckout(top: string, agent: string, env: Environment): Promise<string | undefined> {
  const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
  const status = await askGit(top, "status", ...options, "--ignore-submodules=dirty", "-z");
  if (status === undefined) return undefined;
  const entries = status.split("\0").filter((entry) => STATUS_FIELDS.test(entry));
  const files = entries.map((entry) => join(top, entry.replace(STATUS_FIELDS, "")));
  return digestOf([top, agent, SETTINGS.map((name) => env[name]), status, stateOfFiles(files)]);
}

/** By `node:http`, because `fetch` takes as long to load as Node takes to start. */
async function askServer(address: URL, since: string, env: Environment): Promise<News | undefined> {
  const isProxied = Object.keys(env).some((name) => /^https?_proxy$/i.test(name) && env[name]);
  if (isProxied && !["localhost", "127.0.0.1", "[::1]"].includes(address.hostname)) return undefined;
  const isNamed = URL.parse(env.KAIROS_URL?.trim() ?? "")?.origin === address.origin;
  const token =
    (isNamed && env.KAIROS_TOKEN?.trim()) || (await import("../credentials.ts")).savedToken(address.origin, env);
  const { request } = await (address.protocol === "https:" ? import("node:https") : import("node:http"));
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(address, { method: "POST", headers }, resolve).on("error", reject).end(JSON.stringify({ since }));
  });
  let body = "";
  for await (const chunk of response.setEncoding("utf8")) body += chunk;
  // Asking a server that is down or overloaded the long way would only take longer.
  if (Number(response.statusCode) >= 500 || response.statusCode === 429) throw new Error("The server is not answering");
  return response.statusCode === 200 ? (JSON.parse(body) as News) : undefined;
}

/** The news for a checkout that is as it was, or nothing where that takes the long way. */
export async function newsIfUnchanged(last: LastCheck, env: Environment): Promise<News | undefined> {
  const { at, since, store, address } = last;
  if (address) return askServer(new URL(address), since, env);
  const isQuiet = store && Date.now() - at < TRUST_STORE_FILES_FOR && stateOfFiles(store.files) === store.state;
  return isQuiet ? { status: "ok", state: since } : undefined;
}
