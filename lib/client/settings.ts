import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import * as z from "zod";
import { decode } from "../model/decode.ts";
import { HiveError, messageOf } from "../model/errors.ts";
import { projectIdSchema } from "../model/names.ts";

export const SETTINGS_FILE = "kairos.toml";

export const serverUrlSchema = z
  .url({ protocol: /^https?$/, error: "not an http or https URL" })
  // The address is saved in tracked files.
  .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), "must hold no name or password; `kairos login` saves a token")
  .transform((url) => url.replace(/(\/mcp)?\/*(\?.*)?$/, ""));

const settingsSchema = z.strictObject({
  project: projectIdSchema.optional(),
  url: serverUrlSchema.optional(),
  exclude: z.array(z.string().min(1)).default([]),
  sync: z.boolean().default(true),
});
export type Settings = z.output<typeof settingsSchema>;

function textOf(file: string): string {
  return existsSync(file) ? decode(readFileSync(file)) : "";
}

export function readSettings(root: string): Settings {
  const file = join(root, SETTINGS_FILE);
  return parseSettings(textOf(file), file);
}

/** `file` names the text in an error. */
export function parseSettings(text: string, file: string): Settings {
  try {
    return settingsSchema.parse(parse(text));
  } catch (error) {
    const issues = error instanceof z.ZodError ? error.issues : [];
    const problem = issues.map(({ path, message }) => [...path, message].join(": ")).join("; ") || messageOf(error);
    throw new HiveError(
      "invalid",
      `${file} cannot be used: ${problem.trimEnd()}\nIt takes project, url, exclude and sync.`,
    );
  }
}

/** Sets keys line by line, so that the user's comments and other keys stay. */
export function writeSettings(root: string, changes: Partial<Pick<Settings, "project" | "url">>): void {
  const file = join(root, SETTINGS_FILE);
  const before = textOf(file);
  let text = before;
  for (const [key, value] of Object.entries(changes).reverse()) {
    if (value === undefined) continue;
    const line = stringify({ [key]: value }).trim();
    const existing = new RegExp(`^[ \\t]*["']?${key}["']?[ \\t]*=[ \\t]*("[^"\\n]*"|'[^'\\n]*')`, "m");
    text = existing.test(text)
      ? text.replace(existing, () => line)
      : `${line}${before.includes("\r\n") ? "\r\n" : "\n"}${text}`;
  }
  if (text !== before) writeFileSync(file, text);
}
