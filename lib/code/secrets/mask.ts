import { MASK } from "../../model/masking.ts";
import type { FileKind } from "../../model/structure.ts";
import { maskAssignments } from "./assignments.ts";
import { isGenerated, looksRandom } from "./randomness.ts";
import { maskTokens } from "./tokens.ts";

/** A way to find one kind of secret by what surrounds it. */
interface Rule {
  /** Its first group is what may be secret, and ends the match. */
  pattern: RegExp;
  /** What to put in the group's place; the group itself after a false alarm. */
  mask(found: string): string;
}

const RULES: Rule[] = [
  {
    pattern: /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[\s\S]){0,20000})/g,
    mask: maskKeyBody,
  },
  {
    // The password ends at the last `@` before the host, and may have others.
    pattern: /:\/\/[^\s:/@"'`]{0,100}:([^\s@"'`\\]{0,200}(?:@[^\s@/"'`\\,;]{0,50}){0,4})(?=@[\w[${%])/g,
    mask: (password) => (isPassword(password) ? MASK : password),
  },
  {
    pattern: /(?:hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}|discord\.com\/api\/webhooks\/\d{1,20})\/([\w-]{20,})/g,
    mask: (token) => (looksRandom(token) ? MASK : token),
  },
];

/** What documents and templates write where a password goes. */
const PLACEHOLDER =
  /^(?:.{0,2}|changeme|(?:my|your|db|test)?[_-]?(?:pass(?:w(?:or)?d)?|pwd?|secret|token)|x+|\*+|\.+|MASKED|\$.*|%[s(].*|.*[{<[(].*)$/i;
const MIN_RANDOM_PASSWORD = 12;

function isPassword(found: string): boolean {
  // With a slash it may as well be a port and a path, as in `http://localhost:8080/a@b`.
  if (!found.includes("/") && !PLACEHOLDER.test(found)) return true;
  return found.length >= MIN_RANDOM_PASSWORD && !/^\d{2,5}\//.test(found) && isGenerated(found);
}

/** Masks the base64 and leaves the line ends, quotes and escapes of whatever source holds the key. */
function maskKeyBody(body: string): string {
  // Code that only names the header, to strip or detect it, has no line of base64 close behind.
  if (!/[A-Za-z0-9+/]{40}/.test(body.slice(0, 300))) return body;
  return body.replace(/(?<!\\)[A-Za-z0-9+/]+=*/g, (run) => (run.length >= 16 || run.endsWith("=") ? MASK : run));
}

/** Every value of a Kubernetes Secret is one, whatever its name. A template's expression is left. */
function maskKubernetesSecrets(text: string, count: () => void): string {
  const maskValue = (_line: string, key: string): string => {
    count();
    return key + MASK;
  };
  const maskData = (data: string): string =>
    data.replace(/^( +[\w.-]+: +["']?)(?!MASKED)[\w+/][^\s"']*(?=["']? *$)/gm, maskValue);
  return text
    .split(/^(?=---)/m)
    .map((part) =>
      /^kind: Secret *$/m.test(part) ? part.replace(/^(?:data|stringData):\n(?: .*\n?)+/gm, maskData) : part,
    )
    .join("");
}

/** Languages in which a string needs no quotes, or which quote others at length. */
const BARE_STRINGS = ["bash", "powershell", "html", "jupyter"];

/** What a text is written in. Without one, it is taken for prose. */
interface TextFormat {
  kind: FileKind;
  language: string;
}

/** Replaces the secrets in any text, and counts them. No line is added or removed. */
export function maskSecrets(text: string, format?: TextFormat): { text: string; masked: number } {
  let masked = 0;
  const count = (): void => void masked++;
  let result = text;
  for (const { pattern, mask } of RULES) {
    result = result.replace(pattern, (match: string, found: string) => {
      const replacement = mask(found);
      if (replacement !== found) count();
      return match.slice(0, match.length - found.length) + replacement;
    });
  }
  result = maskTokens(result, count);
  if (!format || format.language === "yaml") result = maskKubernetesSecrets(result, count);
  const isCode = format?.kind === "code" && !BARE_STRINGS.includes(format.language);
  return { text: maskAssignments(result, isCode, count), masked };
}
