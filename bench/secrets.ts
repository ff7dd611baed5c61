/**
 * Measures masking both ways: the share of random values caught in each documented form, and all that is masked in the
 * checkouts given, for a reader to judge. `npm run bench:secrets -- CHECKOUT...`
 */
import { randomInt } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { globbySync } from "globby";
import { maskSecrets } from "../lib/code/secrets/mask.ts";
import { skipUnread } from "../lib/indexing/upload/skip-rules.ts";
import { decode } from "../lib/model/decode.ts";
import { formatOf } from "../lib/model/formats.ts";
import { MASK } from "../lib/model/masking.ts";
import { ALPHABETS, FORMS } from "../test/uploader/secret-forms.ts";

const TRIALS = 2000;
const LENGTH = 20;
/** A value counts as caught when no stretch of it this long is left. */
const LEAK = 6;

function caught(path: string, form: string, alphabet: string): number {
  let count = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const value = Array.from({ length: LENGTH }, () => alphabet[randomInt(alphabet.length)]).join("");
    const { text } = maskSecrets(`${form.split("§").join(value)}\n`, formatOf(path));
    const stretches = Array.from({ length: LENGTH - LEAK + 1 }, (_, start) => value.slice(start, start + LEAK));
    if (!stretches.some((stretch) => text.includes(stretch))) count++;
  }
  return count / TRIALS;
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function measureForms(): void {
  for (const [name, alphabet] of Object.entries(ALPHABETS)) {
    const rows = FORMS.filter(([, , takesSymbols = true]) => takesSymbols || name !== "django")
      .map(([path, form]) => ({ form, share: caught(path, form, alphabet) }))
      .sort((a, b) => a.share - b.share);
    const mean = rows.reduce((sum, { share }) => sum + share, 0) / rows.length;
    const worst = rows.slice(0, 2).map(({ form, share }) => `${percent(share)} ${JSON.stringify(form)}`);
    console.log(`${name}: mean ${percent(mean)} over ${rows.length} forms; worst ${worst.join(", ")}`);
  }
}

function listMasked(root: string): void {
  let [files, lines, milliseconds] = [0, 0, 0];
  for (const path of globbySync("**", {
    cwd: root,
    dot: true,
    followSymbolicLinks: false,
    ignore: [".git", ".kairos"],
  })) {
    if (skipUnread(path, statSync(join(root, path)).size, join(root, path))) continue;
    const original = decode(readFileSync(join(root, path))).replaceAll("\r\n", "\n");
    if (original.includes("\0")) continue;
    const start = performance.now();
    const { text, masked } = maskSecrets(original, formatOf(path));
    milliseconds += performance.now() - start;
    files++;
    if (masked === 0) continue;
    const before = original.split("\n");
    for (const [index, line] of text.split("\n").entries()) {
      if (line === before[index]) continue;
      lines++;
      const from = Math.max(0, line.indexOf(MASK) - 50);
      console.log(`  ${path}:${index + 1}: ${before[index]?.slice(from, from + 110).trim()}`);
    }
  }
  console.log(`${root}: ${lines} lines masked in ${files} files, in ${Math.round(milliseconds)} ms`);
}

const roots = process.argv.slice(2);
if (roots.length === 0) measureForms();
for (const root of roots) listMasked(root);
