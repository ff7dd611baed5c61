/** Finds the error messages in a report, and tells whether some code builds one of them. */

const MAX_MESSAGES = 4;
const MAX_MESSAGE_CHARS = 300;
/** Fewer words than this stand in many messages by chance. */
const MIN_WORDS = 2;
const MIN_TEMPLATE_CHARS = 12;

/** What follows `ValueError:`, `panic:` or `WARNING:`, and a quotation of several words. */
const MESSAGE_FORMS = [
  /(?:error|exception|warning|warn|panic|panicked|fatal|failed|failure|fail)\b[^\n:]{0,20}:\s+(.+)/gi,
  /["“`']([^\s"“”`'][^"“”`'\n]{0,200}?\w \w+ \w[^"“”`'\n]{0,200})["”`']/g,
];

export function messagesIn(text: string): string[] {
  const found = MESSAGE_FORMS.flatMap((form) => [...text.matchAll(form)].map(([, message = ""]) => message));
  const messages = found.map((message) => message.slice(0, MAX_MESSAGE_CHARS).trim());
  return [...new Set(messages)].filter((message) => message.split(/\s+/).length >= MIN_WORDS).slice(0, MAX_MESSAGES);
}

const LITERAL = /"((?:[^"\\\n]|\\.){4,300})"|'((?:[^'\\\n]|\\.){4,300})'|`([^`\n]{4,300})`/g;
/** Where a value goes: `%s`, `%(name)r`, `{}`, `{name:?}`, `${name}`, `#{name}`, `$name`, `\(name)`. And escapes. */
const PLACEHOLDER = /%(?:\(\w+\))?[-+#\d.$]*[a-zA-Z]|[$#]?\{[^{}]*\}|\$\w+|\\\([^()]*\)|\\[nrt]/;

const plain = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).join(" ");

/** The stretches of fixed words in a line's strings. Strings that are joined with values make one template. */
function templatesIn(line: string): string[][] {
  const literals = [...line.matchAll(LITERAL)].map(([, ...texts]) =>
    texts.join("").split(PLACEHOLDER).map(plain).filter(Boolean),
  );
  return literals.length > 1 ? [...literals, literals.flat()] : literals;
}

function hasInOrder(text: string, stretches: string[]): boolean {
  let from = 0;
  for (const stretch of stretches) {
    const at = text.indexOf(` ${stretch} `, from);
    if (at < 0) return false;
    from = at + stretch.length;
  }
  return true;
}

/**
 * Gives, for a line of code, how many words of a report it would print. `"cannot add %s to a closed cart"`
 * has six of "Error: cannot add socks to a closed cart". Case and punctuation are ignored.
 */
export function templateMatcher(report: string): (line: string) => number {
  const lines = report.split("\n").map((line) => ` ${plain(line)} `);
  const whole = lines.join("\n");
  return (line) => {
    let most = 0;
    for (const stretches of templatesIn(line)) {
      const fixed = stretches.join(" ");
      const words = fixed.split(" ").length;
      if (words <= most || words < MIN_WORDS || fixed.length < MIN_TEMPLATE_CHARS) continue;
      if (hasInOrder(whole, stretches) && lines.some((text) => hasInOrder(text, stretches))) most = words;
    }
    return most;
  };
}
