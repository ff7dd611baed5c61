import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { HiveError } from "../model/errors.ts";
import type { Environment } from "../model/services.ts";

/** The tokens that `kairos login` saved, by origin. */
type Credentials = Record<string, { token: string }>;

export function credentialsFile(env: Environment): string {
  return join(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config"), "kairos-hive", "credentials.json");
}

/** Checked by hand, since the hook reads this on a path too short to load zod. */
function readCredentials(file: string): Credentials {
  try {
    const saved: Credentials = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    if (saved.constructor === Object && Object.values(saved).every(({ token }) => typeof token === "string"))
      return saved;
  } catch {}
  throw new HiveError("invalid", `${file} is damaged. Delete it and run \`kairos login\` again.`);
}

export function savedToken(url: string, env: Environment): string | undefined {
  return readCredentials(credentialsFile(env))[new URL(url).origin]?.token;
}

export function saveToken(url: string, token: string, env: Environment): void {
  const file = credentialsFile(env);
  const credentials = { ...readCredentials(file), [new URL(url).origin]: { token } };
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, `${JSON.stringify(credentials, null, 2)}\n`, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}
