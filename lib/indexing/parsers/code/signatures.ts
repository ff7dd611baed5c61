/** The parameters that a function takes and the arguments that a call passes, read from their text. */
import { type Expression, printExpression, UNKNOWN } from "../../../model/expressions.ts";
import { ANY_NUMBER, type Arguments, MAX_ARGUMENTS } from "../../../model/references.ts";
import { type Capture, type Match, nameOf } from "./captures.ts";
import { type Expressions, endOf, isKnown, LITERAL, type ParsedFile } from "./expressions.ts";
import type { ParameterStyle } from "./language.ts";
import { MAX_SPELLING_LENGTH } from "./spelling.ts";

/** An argument that is longer to say is not worth the room. */
const MAX_ARGUMENT_LENGTH = 100;
/** Type arguments, and Rust's `!`, between a callee and its bracket. */
const BEFORE_ARGUMENTS = /\s*(?:(?:::)?<[^()]{0,200}>|\[[^()]{0,200}\]|!)?\s*/y;
const TRAILING_BLOCK = /[ \t]*\{/y;
const SPREAD = /^(?:\*|\.\.\.)|(?:\.\.\.|: ?_\*)$/;
const VARIADIC = /\.\.\.|^(?:params|vararg) |: [\w.[\]]+\*$/;
const DEFAULT_VALUE = /\s*(?:(?<![=!<>])=(?![=>])|\\\\)[\s\S]*$/;
const ANNOTATIONS = /^(?:(?:@[\w.]+(?:\([^)]*\))?|\[\w[^\]]*\](?= )|final|ref|out|in|params)\s+)+/;
const RECEIVER = /^(?:this |(?:&(?:'\w+ )?)?(?:mut )?(?:self|cls)\b)/;

/** The names that the resolver knows the types of literals by. */
const LITERAL_TYPES: [RegExp, string][] = [
  [/^[$@]?"/, "String"],
  [/^'(?:\\.+|.)'$/, "char"],
  [/^-?(?:0x[\da-f_]+|[\d_]+)$/i, "int"],
  [/^-?(?:0x[\da-f_]+|[\d_]+)L$/i, "long"],
  [/^-?[\d_.]+(?:e-?\d+)?f$/i, "float"],
  [/^-?[\d_.]+(?:e-?\d+)?d?$/i, "double"],
  [/^(?:true|false)$|^![\w.]+$/, "boolean"],
];

export type Parameters = [least: number, most: number, types?: string[]];

export class Signatures {
  /** Types matter where they choose an overload, or decide whether a type has an interface's method. */
  private readonly hasTypes: boolean;

  constructor(
    private readonly file: ParsedFile,
    private readonly expressions: Expressions,
  ) {
    this.hasTypes =
      file.language.lookups?.some((way) => way === "overloads" || way === "structural-interfaces") ?? false;
  }

  parameters({ parts }: Match): Parameters | undefined {
    const { language, source, brackets } = this.file;
    const list = parts.parameters ?? parts.signature;
    if (!language.parameterStyle || !list || source.text[list.start] !== "(") return undefined;
    const written = brackets.items(list.start, list.end)?.map((item) => source.of(item));
    if (!written || written.length > MAX_ARGUMENTS) return undefined;
    // Python marks with `*` and `/` which parameters have names, and C says `void` for none.
    const all = written.filter((text, at) => !/^(?:[*/]|void)$/.test(text) && !(at === 0 && RECEIVER.test(text)));
    const bare = all.map((text) => text.replace(ANNOTATIONS, (found) => (/params/.test(found) ? "params " : "")));
    const heads = bare.map((text) => text.replace(DEFAULT_VALUE, ""));
    const isVariadic = (text: string): boolean =>
      VARIADIC.test(text) || (language.parameterStyle === "name: type" && text.startsWith("*"));
    const least = bare.filter((text, at) => text === heads[at] && !isVariadic(text)).length;
    const most = heads.some(isVariadic) ? ANY_NUMBER : all.length;
    if (!this.hasTypes) return [least, most];
    const types = typesOf(heads, language.parameterStyle).map((type) =>
      this.expressions.instance(type, list.start + 1),
    );
    return [least, most, types.map(printArgument)];
  }

  /** Undefined where the text does not tell, as with a spread. */
  arguments(call: Match): Arguments | undefined {
    const { language, source, brackets } = this.file;
    if (!language.parameterStyle) return undefined;
    const open = endOf(BEFORE_ARGUMENTS, source.text, nameOf(call).end);
    const items = source.text[open] === "(" ? brackets.items(open, call.node.end) : undefined;
    const close = items && brackets.end(open, call.node.end);
    if (!items || close === undefined || items.length >= MAX_ARGUMENTS) return undefined;
    // Only a block may follow. Anything else means that the text was misread.
    const hasBlock = endOf(TRAILING_BLOCK, source.text, close) > close;
    if (
      (close !== call.node.end && !hasBlock && source.text[close] !== ";") ||
      (hasBlock && language.hasTrailingBlocks)
    )
      return undefined;
    if (items.some((item) => SPREAD.test(edgesOf(source.text, item)))) return undefined;
    // In Go, the several results of one call can be the arguments of another.
    if (language.parameterStyle === "name type" && items.length === 1 && source.text[close - 2] === ")")
      return undefined;
    if (!language.lookups?.includes("overloads")) return items.length;
    const values = items.map((item) => printArgument(this.argument(item)));
    return values.every((value) => value === UNKNOWN) ? items.length : values;
  }

  private argument(item: Capture): Expression {
    const text = item.end - item.start <= MAX_SPELLING_LENGTH ? this.file.source.of(item) : "";
    const isMore = /^"(?:\\.|[^"\\])*"\s*\./.test(text);
    const name = isMore ? undefined : LITERAL_TYPES.find(([pattern]) => pattern.test(text))?.[1];
    return name ? { kind: "instance", of: { kind: "name", name } } : this.expressions.value(item);
  }
}

/** The first and last few characters, which are enough to tell a spread. */
function edgesOf(text: string, { start, end }: Capture): string {
  return end - start <= 8 ? text.slice(start, end) : text.slice(start, start + 4) + text.slice(end - 4, end);
}

function printArgument(value: Expression): string {
  const text = value !== LITERAL && isKnown(value) ? printExpression(value) : UNKNOWN;
  return text.length <= MAX_ARGUMENT_LENGTH ? text : UNKNOWN;
}

/** The text of each parameter's type. That of a variadic one is the type of each argument, except in Go. */
function typesOf(parameters: string[], style: ParameterStyle): string[] {
  if (style === "name: type") return parameters.map((text) => /:(.*?)(?:\.\.\.|\*)?$/s.exec(text)?.[1]?.trim() ?? "");
  if (style === "type name") {
    return parameters.map((text) =>
      text
        .replace(/^params (.*)\[\]|\.\.\./s, "$1 ")
        .replace(/(?<=\S[\s*&]+)\w+$/, "")
        .trim(),
    );
  }
  // In `a, b int`, both have the type. In `int, error`, neither has a name.
  const typed = parameters.map((text) => /^(?!(?:chan|func|interface|struct)\b)\w+\s+(.+)/s.exec(text)?.[1]);
  return parameters.map((text, at) => typed.slice(at).find(Boolean) ?? text);
}
