/**
 * A Razor view or component is read as a C# class of its name, in which everything keeps its line. Its `@code` holds
 * the members, and each expression of its markup is a statement of the method `Render`.
 */
import { posix } from "node:path";
import { Brackets, listSyntaxOf } from "../code/brackets.ts";
import { Source } from "../code/source.ts";
import type { Parser } from "../parser.ts";
import { csharp } from "./csharp.ts";

const PIECE = new RegExp(
  [
    String.raw`@\*[\s\S]*?(?:\*@|$)|@@|\w@\w|<style\b[\s\S]*?(?:</style>|$)`,
    String.raw`@(?<=(?:^|\n)[ \t]{0,40}@)(?<directive>${[
      "using(?! ?\\()|inject|model|inherits|implements|namespace|layout",
      "page|attribute|typeparam|rendermode|section|addTagHelper|removeTagHelper",
    ].join("|")})\b[ \t]*(?<rest>[^\n;]*)`,
    String.raw`@(?<members>code|functions)\s*(?=\{)`,
    String.raw`(?:@|\belse )(?<control>if|for|foreach|while|switch|lock|using)\s*(?=\()`,
    String.raw`@(?:on|bind|ref|key)[\w:-]*="(?!@)(?<handler>[^"\n]*)"`,
    String.raw`@(?:await )?(?<expression>(?=[({])|[A-Za-z_]\w*)`,
    String.raw`<(?<component>[A-Z][\w.]*)`,
    // C# among markup, as in the body of an `@if`.
    String.raw`(?<=\n)[ \t]*(?<statement>(?:(?:var|await|return) |[A-Za-z_][\w.]*(?:\(| \w+ = | [-+]?= ))[^\n@<]*;)(?=[ \t]*\n)`,
  ].join("|"),
  "g",
);
const NEXT_STEP = /\??\.[A-Za-z_]\w*/y;
const HAS_MARKUP = /^\s*(?:<|@:)/m;
/** What stands in these files holds for all the others. */
const SHARED_DIRECTIVES = /^_(?:View)?Imports$/;

class RazorClass {
  readonly #source: Source;
  readonly #brackets: Brackets;
  readonly #usings: string[] = [];
  readonly #bases: string[] = [];
  #namespace = "";
  #body = "";
  #line = 1;
  #isInRender = false;

  constructor(private readonly text: string) {
    this.#source = new Source(text);
    this.#brackets = new Brackets(this.#source, listSyntaxOf({}));
    const pieces = new RegExp(PIECE);
    for (let piece = pieces.exec(text); piece; piece = pieces.exec(text)) {
      pieces.lastIndex = this.#read(piece.groups ?? {}, piece.index, pieces.lastIndex);
    }
  }

  named(name: string): string {
    const scope = SHARED_DIRECTIVES.test(name) ? "global " : "";
    const usings = this.#usings.map((each) => `${scope}using ${each};`).join("");
    const bases = this.#bases.length > 0 ? `: ${this.#bases.join(",")}` : "";
    return `${usings}${this.#namespace}partial class ${name} ${bases} {${this.#body}${this.#isInRender ? "}" : ""}}`;
  }

  /** Gives the offset at which reading goes on. */
  #read(found: Record<string, string | undefined>, start: number, end: number): number {
    const { directive, rest = "", members, control, handler, expression, component, statement } = found;
    if (directive) this.#readDirective(directive, rest.trim(), start);
    if (handler) this.#add(start, `if (${handler});`);
    if (component) this.#add(start, `new ${component}();`);
    if (statement) this.#add(start, statement);
    if (!members && !control && expression === undefined) return end;

    const close = expression ? this.#endOfChain(end) : this.#brackets.end(end, this.text.length);
    if (close === undefined) return end;
    const code = this.text.slice(end, close);
    if (members) this.#add(end, code.slice(1, -1), false);
    else if (control) this.#add(end, `${control} ${code} ${control === "switch" ? "{}" : ";"}`);
    else if (!code.startsWith("{")) this.#add(start, `if (${expression}${code});`);
    else if (HAS_MARKUP.test(code)) return end;
    else this.#add(end, `${code.slice(1, -1)};`);
    return close;
  }

  #readDirective(directive: string, rest: string, offset: number): void {
    if (directive === "using") this.#usings.push(rest);
    if (directive === "namespace") this.#namespace = `namespace ${rest};`;
    if (directive === "inherits" || directive === "implements") this.#bases.push(rest);
    if (directive === "inject") this.#add(offset, `${rest};`, false);
    if (directive === "model") this.#add(offset, `${rest} Model;`, false);
    if (directive === "layout") this.#add(offset, `new ${rest}();`);
  }

  /** The end of the members, arguments and indexes that follow a name. */
  #endOfChain(offset: number): number {
    for (let at = offset; ; ) {
      NEXT_STEP.lastIndex = at;
      const isBracket = this.text[at] === "(" || this.text[at] === "[";
      const next = isBracket
        ? this.#brackets.end(at, this.text.length)
        : NEXT_STEP.test(this.text) && NEXT_STEP.lastIndex;
      if (!next) return at;
      at = next;
    }
  }

  #add(offset: number, code: string, isStatement = true): void {
    if (this.#isInRender && !isStatement) this.#body += "}";
    const line = this.#source.lineAt(offset);
    this.#body += "\n".repeat(Math.max(0, line - this.#line));
    if (isStatement && !this.#isInRender) this.#body += "void Render() {";
    this.#isInRender = isStatement;
    this.#body += code;
    this.#line = Math.max(line, this.#line) + code.split("\n").length - 1;
  }
}

export const razor: Parser = {
  async parse(text, path) {
    if (text.trim() === "") return { definitions: [], diagnostics: [] };
    const name = posix.parse(path).name.replace(/^(?=\d)|[^\p{L}\p{N}]/gu, "_");
    const structure = await csharp.parse(new RazorClass(text).named(name), path);
    const { references } = structure;
    if (!references) return structure;
    // Its namespace comes from the build, and the rest of its class may stand in a file beside it.
    const lookups = references.lookups ?? [];
    return { ...structure, references: { ...references, lookups: [...lookups, "globals", "receiver-blocks"] } };
  },
};
