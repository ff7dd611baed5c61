/** A rough reading of source text that needs no valid syntax, for judging and mending it before it is parsed. */

const COMMENT = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)`;
const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'`;
/** A slash starts a regular expression where no value precedes it. */
const REGEX = String.raw`\/(?<=[(,=:[!&|?] ?\/)(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,200}\]){1,500}\/`;
/** The words that can open a level of syntax without any punctuation. */
const KEYWORD = String.raw`\b(?:if|else|for|while|do|new|typeof|keyof|void|delete|await|yield|as|in|instanceof)\b`;
const PUNCTUATION = "[-+*/%&|^~!?:.=<@;,()[\\]{}`]";
const TOKEN = `${COMMENT}|${STRING}|${REGEX}|${KEYWORD}|${PUNCTUATION}`;
/** Where the text of a template stops. An escape is matched only to be passed over. */
const TEMPLATE_STOP = /\\[\s\S]|`|\$\{/g;

export const CLOSERS: Partial<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export function isCloser(token: string): boolean {
  return token === ")" || token === "]" || token === "}";
}

/** Calls `visit` with each comment, string, keyword and mark of punctuation. Of a template it gets the code alone. */
export function forEachToken(text: string, visit: (token: string, offset: number) => void): void {
  const tokens = new RegExp(TOKEN, "g");
  /** For each open brace, whether a template's text goes on after it closes. */
  const braces: boolean[] = [];
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === "{") braces.push(false);
    if (token !== "`") visit(token, match.index);
    if (token !== "`" && !(token === "}" && braces.pop())) continue;

    TEMPLATE_STOP.lastIndex = tokens.lastIndex;
    let stop = TEMPLATE_STOP.exec(text);
    while (stop?.[0].startsWith("\\")) stop = TEMPLATE_STOP.exec(text);
    if (!stop) return;
    tokens.lastIndex = TEMPLATE_STOP.lastIndex;
    if (stop[0] === "${") {
      braces.push(true);
      visit("{", stop.index + 1);
    }
  }
}
