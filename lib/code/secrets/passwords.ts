/** Finds a password by its place, as in a URL or a command, where even a plain word is one. */
import type { Hide } from "../../model/masking.ts";
import { isGenerated, looksRandom } from "./randomness.ts";

/** A way to find one kind of secret by what surrounds it. */
interface Rule {
  /** Its first group is what may be secret, and ends the match. */
  pattern: RegExp;
  /** What to put in the group's place; the group itself after a false alarm. */
  mask(found: string, hide: Hide): string;
}

/** What documents and templates write where a password goes. */
const PLACEHOLDER_FORMS = [
  /.{0,2}/, // too short to be one
  /changeme/,
  /(?:my|your|new|db|test)?[_-]?(?:pass(?:w(?:or)?d)?|pwd?|secret|token)/, // the word itself
  /x+|\*+|\.+|(?:MASKED ?)+/, // already hidden
  /\$[{(]?[A-Za-z_]+\W*|\$[A-Z_\d]+/, // a variable
  /%[s(].*|.*[{<[(].*|.* \+ .*/, // a template, or code
];
const PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER_FORMS.map(({ source }) => source).join("|")})$`, "i");
const MIN_RANDOM_PASSWORD = 12;

function maskPassword(found: string, hide: Hide): string {
  const isPassword = !PLACEHOLDER.test(found) || (found.length >= MIN_RANDOM_PASSWORD && isGenerated(found));
  return isPassword ? found.replace(/\S+/g, (word) => hide(word)) : found;
}

/** The rest of a command, which may go on after a backslash. */
const ARGUMENTS = String.raw`(?:[^\n|;]|(?<=\\)\n){0,400}?[ \t]`;
/** A word of the shell, without the quotes around it. */
const WORD = String.raw`["']?((?<=')[^'\n]{1,200}(?=')|(?<=")[^"\n]{1,200}(?=")|[^\s"'\x60\\-][^\s"'\x60\\]{0,200})`;

const inCommand = (programs: string, option: string, value = WORD): Rule => ({
  pattern: new RegExp(String.raw`\b(?:${programs})\b${ARGUMENTS}(?:${option})${value}`, "g"),
  mask: maskPassword,
});

const IDENTIFIED = String.raw`IDENTIFIED (?:WITH \w{1,40} )?(?:BY|AS)(?: PASSWORD)?`;

const inSql = (clause: string, flags: string): Rule => ({
  pattern: new RegExp(String.raw`\b${clause} {1,3}N?\\?["']([^"'\\\n]{1,200})(?=\\?["'])`, flags),
  mask: maskPassword,
});

/** Each rule is tried only on a text that has its clue. */
const RULES: [clue: RegExp, rule: Rule][] = [
  [
    /PRIVATE KEY/,
    {
      pattern: /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[\s\S]){0,20000})/g,
      mask: maskKeyBody,
    },
  ],
  [
    /:\/\//,
    {
      // The password ends at the last `@` before the host, and may have others.
      pattern: /:\/\/[^\s:/@"'`]{0,100}:([^\s@"'`\\]{0,200}(?:@[^\s@/"'`\\,;]{0,50}){0,4})(?=@[\w[${%])/g,
      mask: maskUrlPassword,
    },
  ],
  [
    /hooks/,
    {
      pattern:
        /(?:hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}|discord\.com\/api\/webhooks\/\d{1,20})\/([\w-]{20,})/g,
      mask: (token, hide) => (looksRandom(token) ? hide(token) : token),
    },
  ],
  [
    /curl/,
    inCommand(
      "curl",
      String.raw`(?:-[a-zA-Z]{0,6}[uU]|--(?:proxy-)?user)[ =]?["']?[^\s:"']{0,100}:`,
      String.raw`([^\s"'\x60\\]{1,200})`,
    ),
  ],
  [/mysql|mariadb/, inCommand("(?:mysql|mariadb)(?:-?(?:dump|admin|import|check|show))?", "-p|--password=")],
  [/sshpass/, inCommand("sshpass", "(?<=sshpass )-p ?")],
  [/redis-cli/, inCommand("redis-cli", "-a |--pass ")],
  [
    /mongo|wget| login/,
    inCommand(
      "mongo(?:sh|dump|restore)?|wget(?=.{0,200}-password)|(?:docker|podman) login",
      "-p |--(?:http-|ftp-)?password[ =]",
    ),
  ],
  [/IDENTIFIED/, inSql(IDENTIFIED, "g")],
  // In small letters it may be prose, unless a statement has begun.
  [
    /identified |password /i,
    inSql(
      String.raw`(?:(?:create|alter) (?:user|role|login)|grant) [^\n;]{1,120}? (?:${IDENTIFIED}|password(?: ?=)?)`,
      "gi",
    ),
  ],
  [
    /cookie/i,
    {
      pattern: /(?:\bcookies?\\?["']? ?[:,=] ?|--cookie )\\?["'`]?([\w.-]{1,80}=[^\n'`]{1,8000})/gi,
      mask: maskCookies,
    },
  ],
];

function maskUrlPassword(found: string, hide: Hide): string {
  // With a slash it may as well be a port and a path, as in `http://localhost:8080/a@b`.
  const mayBePath = found.includes("/") && (/^\d{2,5}\//.test(found) || !isGenerated(found));
  return mayBePath ? found : maskPassword(found, hide);
}

/** A session's value is generated, and a preference's is a word. */
function maskCookies(cookies: string, hide: Hide): string {
  return cookies.replace(/(?<=(?:^|; ?)[\w.-]{1,80}=)[^\s;"\\]{12,}/g, (value) =>
    isGenerated(value) ? hide(value) : value,
  );
}

/** Masks the base64 and leaves the line ends, quotes and escapes of whatever source holds the key. */
function maskKeyBody(body: string, hide: Hide): string {
  // Code that only names the header, to strip or detect it, has no line of base64 close behind.
  if (!/[A-Za-z0-9+/]{40}/.test(body.slice(0, 300))) return body;
  let lines = 0;
  return body.replace(/(?<!\\)[A-Za-z0-9+/]+=*/g, (run) =>
    run.length >= 16 || run.endsWith("=") ? hide(run, { continues: lines++ > 0 }) : run,
  );
}

export function maskPasswords(text: string, hide: Hide): string {
  let result = text;
  for (const [clue, { pattern, mask }] of RULES) {
    if (!clue.test(result)) continue;
    result = result.replace(
      pattern,
      (match: string, found: string) => match.slice(0, match.length - found.length) + mask(found, hide),
    );
  }
  return result;
}
