import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { MASK } from "../../model/masking.ts";

/** Tokens that their issuers mark with a prefix, where secretlint has no rule or one for a single length. */
const TOKEN_SHAPES = {
  kairos: /khv_[\w-]{43}/,
  aws: /A[KS]IA[A-Z0-9]{16}\b/,
  google: /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,}/,
  github: /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}/,
  gitlab: /glpat-[\w-]{20,}/,
  slack: /xox[abeprs]-\d[\w-]{20,}|xapp-\d[\w-]{20,}/,
  stripe: /[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{32,}/,
  openAiAndAnthropic: /sk-(?:proj|ant|svcacct|admin|or)-[\w-]{32,}|sk-[A-Za-z0-9]{32,}/,
  npm: /npm_[A-Za-z0-9]{36}/,
  pypi: /pypi-AgE[\w-]{50,}/,
  huggingFace: /hf_[A-Za-z0-9]{34}\b/,
  sendGrid: /SG\.[\w-]{22}\.[\w-]{43}/,
  digitalOcean: /do[opr]_v1_[a-f0-9]{64}/,
  vault: /hvs\.[\w-]{24,}/,
  age: /AGE-SECRET-KEY-1[A-Z0-9]{58}/,
  // Without the look-behind, a long run of "eyJeyJ…" would be scanned once for each.
  jwt: /eyJ(?<![\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
};

/** Searched for in one pass, which costs a third of one pass each. */
const ANY_TOKEN = new RegExp(
  Object.values(TOKEN_SHAPES)
    .map((shape) => shape.source)
    .join("|"),
  "g",
);

/** A token may follow an escape, as in "one\nkhv_…", where no word boundary stands. */
const TOKEN_START = /(?:^|\W|\\[nrt]|%[0-9A-F]{2})$/;

/**
 * Its other rules take in more than the secret, such as a whole URL, or match names, such as `SG.a.b`. The last would
 * let a comment turn masking off.
 */
const UNUSED_RULES = /-(?:aws|gcp|npm|slack|basicauth|privatekey|sendgrid|database-connection-string|filter-comments)$/;

/** The part of a secretlint rule that is used here. Its own engine is asynchronous, and locates every line first. */
interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file(source: { content: string }): void };
}

let reported: [start: number, end: number][] = [];
const context = {
  createTranslator: () => () => "",
  report: ({ range }: { range: [number, number] }) => reported.push(range),
};
const SCANNERS = (rules as unknown as Scanner[])
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => rule.create(context, {}));

/** Every token of secretlint's is a short prefix and a long run. Showing it only those spares a pass for each rule. */
const PREFIXED_RUN = /\b(?:[a-z]{2,6}[_.-]|dapi)[\w+/=-]{20,}/g;

function withoutListedToken(word: string): string {
  // Most such words are long names in snake case.
  if (!/\d|[a-z][A-Z]/.test(word)) return word;
  reported = [];
  for (const scanner of SCANNERS) scanner.file({ content: word });
  const [range] = reported;
  return range ? word.slice(0, range[0]) + MASK + word.slice(range[1]) : word;
}

/** Masks the tokens that can be known by their shape alone, calling `count` for each. */
export function maskTokens(text: string, count: () => void): string {
  return text
    .replace(ANY_TOKEN, (token, offset: number) => {
      if (!TOKEN_START.test(text.slice(Math.max(0, offset - 3), offset))) return token;
      count();
      return MASK;
    })
    .replace(PREFIXED_RUN, (word, offset: number, whole: string) => {
      const escapeLetters = whole[offset - 1] === "\\" ? 1 : 0;
      const masked = word.slice(0, escapeLetters) + withoutListedToken(word.slice(escapeLetters));
      if (masked !== word) count();
      return masked;
    });
}
