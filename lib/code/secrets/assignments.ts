import type { Hide } from "../../model/masking.ts";
import { isGenerated } from "./randomness.ts";

/** Finds a secret by the name that it is given: `API_KEY = "…"`, in each way that code and settings write that. */

/** Shorter values cannot be told from words. */
const MIN_LENGTH = 8;
/** The less a name says, the longer its value must be: most things that are called keys are not secret. */
const MIN_LENGTH_BY_NAME: [name: RegExp, length: number][] = [
  [/(?:passw(?:or)?d|passphrase|pwd|[_-]pass)$/i, MIN_LENGTH],
  [/(?:pass|secret|token|credential|(?:api|access|secret|private|auth)[_-]?key)$/i, 12],
];
const MIN_LENGTH_BY_OTHER_NAMES = 16;
/** A longer value is judged by its start, so that a line full of names costs no more than its length. */
const JUDGED_LENGTH = 80;

/** The word in a name that marks it. No lower-case letter may follow, which keeps out `keyboard` and `tokenizer`. */
const SECRET_WORD = /secret|token|pass(?:w(?:or)?d|phrase)?|pwd|key|credential|auth(?:orization)?|bearer/gi;
const REST_OF_NAME = /s?(?![a-z])[\w-]{0,40}/y;

/** `publicKey` and `cache_key` are no secrets, and nor are `token_id` and `KEY_CHARS`. */
const HARMLESS_START =
  /(?:(?:pub(?:lic)?|publishable|cache|idempotency|primary|foreign|partition|sort|search|row|object|websocket)[_-]?key|(?:page|public_?key)[_-]?token|bypass|compass)$/i;
const LONGEST_HARMLESS_START = 20;
const HARMLESS_LAST_WORDS = new Set(
  "id ids hash sha digest checksum fingerprint name uri url path file type prefix pattern regex re chars alphabet format".split(
    " ",
  ),
);

/** Whether a value of this length is no secret, under the name whose secret word ends at `wordEnd`. */
function isHarmless(text: string, wordEnd: number, rest: string, length: number): boolean {
  const lastWord = /([A-Z]+|[A-Z]?[a-z]+)\d*$/.exec(rest)?.[1] ?? "";
  if (HARMLESS_LAST_WORDS.has(lastWord.toLowerCase())) return true;
  const start = text.slice(Math.max(0, wordEnd - LONGEST_HARMLESS_START), wordEnd);
  const [, least = MIN_LENGTH_BY_OTHER_NAMES] = MIN_LENGTH_BY_NAME.find(([name]) => name.test(start)) ?? [];
  return length < least || HARMLESS_START.test(start);
}

/** What may stand between a name and its value. */
interface Link {
  /** Tried where the name ends. */
  pattern: RegExp;
  /** What the line must end in up to there, for a link that prose has too. */
  after?: RegExp;
}

const LINKS: Link[] = [
  // Two fields: Kubernetes' `name:` and `value:`, or `<add key="ApiKey" value="…"/>`.
  { pattern: /["']?,?\s{1,80}["']?(?:value|default)["']? {0,3}[:=]/iy },
  // Terraform's `variable "api_key" { default = "…" }`.
  { pattern: /" \{[^{}]{0,300}?default {0,20}=/y },
  // A type comes first: `: str =`, `: &'static str =`, `string =`, `[] =`.
  { pattern: /(?:\??: {0,3}(?:&'static |&)?[\w.[\]<>?| ]{1,40}| [\w[\]]{1,20} {1,20}|\[\d{0,4}\] {0,3})=/y },
  // The name may be a quoted key, a subscript, or a variable with the value as its default.
  { pattern: /(?:\\?["'`])?[\])]?[ \t]{0,40}(?::=|=>|\?=|\|\|=?|\?\?=?|<-|[:=]|or\b)/y },
  // Two arguments: `set("X-Api-Key", "…")`.
  { pattern: /["'`], {0,3}(?:default ?= ?)?(?=\s{0,80}["'`])/y, after: /(?:\(|^) *["'`][\w.-]+$/ },
  // One: `setPassword("…")`.
  { pattern: /\((?=\\?["'`])/y },
  // `<password>…</password>`.
  { pattern: />(?=[^<\s]{8})/y, after: /<[\w:.-]+$/ },
  // `Bearer …`, `--token …`, `#define API_KEY "…"`, `ENV API_KEY …`.
  { pattern: /[ \t]{1,40}(?=\S)/y, after: /(?:[Bb]earer|\s--?[\w-]+|\b[A-Z][A-Z0-9_]+)$/ },
];

/** From the link to the value's first character. */
const LEAD = new RegExp(
  [
    /[ \t]{0,40}/,
    // The next line, when it is indented. Without that, `TOKEN=` is followed by another setting.
    /(?:(?:[(\\]|[|>][+-]?)?[ \t]{0,10}\n[ \t]{1,80})?/,
    // A quote, perhaps within `SecretStr(`, `[]byte(` or a list, and after a prefix such as Python's `b`.
    /(?:(?:(?:new )?[\w.:[\]]{1,30}\(|[[(])?(?:[bBrRuUL@]|rb|br|u8)?(?<quote>"""|'''|\\?["'`]))?/,
    /(?:(?:Bearer|Basic|[Tt]oken) )?/,
  ]
    .map(({ source }) => source)
    .join(""),
  "y",
);

/** One way of writing a value. */
interface Spelling {
  /** The whole of a short value, or the start of a long one. */
  start: RegExp;
  rest: RegExp;
}

function spelling(character: RegExp, end: RegExp): Spelling {
  const one = character.source;
  const start = `${one}{${JUDGED_LENGTH}}|${one}{${MIN_LENGTH},${JUDGED_LENGTH}}${end.source}`;
  return { start: new RegExp(start, "y"), rest: new RegExp(`${one}*`, "y") };
}

const QUOTED: Record<string, Spelling> = {
  '"': spelling(/[!#-~]/, /(?=")/),
  "'": spelling(/[!-&(-~]/, /(?=')/),
  "`": spelling(/[!-_a-~]/, /(?=`)/),
};
/** A string within a string, as in JSON that holds JSON. */
const ESCAPED_QUOTES = spelling(/[!#-&(-[\]-~]/, /(?=\\["'`])/);
/** The rest of a line in a file of settings, where a value with symbols needs no quotes. */
const WHOLE_SETTING = spelling(/[!-~]/, /(?=[ \t]{0,80}(?:\n|$| #))/);
const ELEMENT_TEXT = spelling(/[!-;=-~]/, /(?=<\/)/);
/** A value among other text, such as a URL's query. A bracket, or an `=` with more behind it, would make it a name. */
const BARE_WORD = spelling(/[\w+/.~-]/, /={0,2}(?![\w+/.~([=-])/);

const SETTING_START = /^[\s#-]*(?:(?:export|ENV|ARG|set) )?(?:[\w.-]+ *(?:[:?]?=|:| ) *)?$/;
/** Code that a page quotes, or a name that has a value of its own. */
const EXPRESSION = /^[\w.]+[([].*[)\]][;,]?$|^[\w.-]+:$/;
/** As in `AccountKey=…;EndpointSuffix=…`. */
const ANOTHER_SETTING = /;[A-Z][a-z]\w{3,}=/;
const IN_STRING_OR_COMMENT = /["'`#]|\/[/*]|^\s*(?:\*|--)/;
const LINE_START_CHARS = 200;

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}

function lineUpTo(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - LINE_START_CHARS), offset);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** How the value at `start` is written, if a value can stand there. */
function spellingAt(text: string, start: number, quote: string | undefined, isCode: boolean): Spelling | undefined {
  if (quote) return QUOTED[quote.charAt(0)] ?? ESCAPED_QUOTES;
  // In a program a word without quotes is a name, unless it is within a string or a comment.
  if (isCode) return IN_STRING_OR_COMMENT.test(lineUpTo(text, start)) ? BARE_WORD : undefined;
  if (text[start - 1] === ">") return ELEMENT_TEXT;
  const whole = matchAt(WHOLE_SETTING.start, text, start)?.[0];
  if (!whole || ANOTHER_SETTING.test(whole) || !SETTING_START.test(lineUpTo(text, start))) return BARE_WORD;
  return EXPRESSION.test(whole) ? undefined : WHOLE_SETTING;
}

/** Where the secret stands that is given to a name which ends at `nameEnd`. */
function secretAfter(text: string, nameEnd: number, isCode: boolean): [start: number, end: number] | undefined {
  for (const { pattern, after } of LINKS) {
    const link = matchAt(pattern, text, nameEnd)?.[0];
    const lead = link && matchAt(LEAD, text, nameEnd + link.length);
    if (!lead) continue;
    const start = lead.index + lead[0].length;
    const written = spellingAt(text, start, lead.groups?.quote, isCode);
    const value = written && matchAt(written.start, text, start)?.[0];
    if (!value || !isGenerated(value) || after?.test(lineUpTo(text, nameEnd)) === false) continue;
    const rest = value.length < JUDGED_LENGTH ? "" : (matchAt(written.rest, text, start + value.length)?.[0] ?? "");
    return [start, start + value.length + rest.length];
  }
  return undefined;
}

/** Masks the random values that are given to secret names. */
export function maskAssignments(text: string, isCode: boolean, hide: Hide): string {
  let result = "";
  let copied = 0;
  for (const { 0: word, index } of text.matchAll(SECRET_WORD)) {
    const rest = index < copied ? undefined : matchAt(REST_OF_NAME, text, index + word.length)?.[0];
    if (rest === undefined) continue;
    const secret = secretAfter(text, index + word.length + rest.length, isCode);
    if (!secret || isHarmless(text, index + word.length, rest, secret[1] - secret[0])) continue;
    result += text.slice(copied, secret[0]) + hide(text.slice(...secret));
    copied = secret[1];
  }
  return result + text.slice(copied);
}
