/** The parameters that a function takes and the arguments that a call passes, read from their text. */
import { type Expression, printExpression, UNKNOWN } from "../../../model/expressions.ts";
import { ANY_NUMBER, type Arguments, MAX_ARGUMENTS } from "../../../model/references.ts";
import { NO_NAME, namedArgument, SIGNATURE_MARKS } from "../../../model/signatures.ts";
import { type Capture, type Match, nameOf } from "./captures.ts";
import { type Expressions, endOf, isKnown, LITERAL, type ParsedFile } from "./expressions.ts";
import type { Calling, ParameterStyle } from "./language.ts";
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
const RECEIVER = /^(?:this |(?:&(?:'\w+ )?)?(?:mut )?self\b)/;
/** `Self::total(self)` is stored as `self.total(self)` would be, so its count would mislead. */
const CALL_ON_OWN_TYPE = /^Self::\w+\(\s*[&*]*(?:mut )?self\s*[,)]/;
const NAMED_ARGUMENT = { "=": /([\p{L}_][\p{L}\p{N}_]*)\s*=(?![=>])\s*/uy, ":": /([\p{L}_][\p{L}\p{N}_]*):(?!:)\s*/uy };
/** More than the decorators and modifiers that people write before a name. */
const MAX_HEAD_LENGTH = 2000;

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

/** What a function takes. `signature` is absent where `counts` say as much. */
export interface Taken {
  counts: Parameters;
  signature?: string;
}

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

  parameters(match: Match, isMethod: boolean): Taken | undefined {
    const { language, source, brackets } = this.file;
    const { parameterStyle: style } = language;
    const list = match.parts.parameters ?? match.parts.signature;
    if (!style || !list || source.text[list.start] !== "(") return undefined;
    const written = brackets.items(list.start, list.end)?.map((item) => source.of(item));
    if (!written || written.length > MAX_ARGUMENTS) return undefined;
    const [first = ""] = written;
    const calling: Calling = language.callingOf?.(this.head(match), isMethod) ?? {
      first: RECEIVER.test(first) ? "instance" : "argument",
      isDecorated: false,
    };
    // C says `void` for none.
    const listed = written
      .slice(first === "void" || (calling.first !== "argument" && !first.startsWith("*")) ? 1 : 0)
      .map((text) => text.replace(ANNOTATIONS, (found) => (/params/.test(found) ? "params " : "")));
    // Python marks with `*` and `/` which parameters have names.
    const all = listed.filter((text) => !/^[*/](?:\s|$)/.test(text));
    const heads = all.map((text) => text.replace(DEFAULT_VALUE, ""));
    const least = all.filter((text, at) => text === heads[at] && !isVariadic(text, style)).length;
    const most = heads.some((text) => isVariadic(text, style)) ? ANY_NUMBER : all.length;

    const marks = [
      ...(calling.first === "instance" ? [SIGNATURE_MARKS.receiver] : []),
      ...(calling.isDecorated ? [SIGNATURE_MARKS.decorated] : []),
      ...(/\b[Oo]verride\s/.test(this.head(match)) ? [SIGNATURE_MARKS.override] : []),
    ];
    const saysMore = marks.length > 0 || language.argumentNameMark !== undefined;
    const signature = saysMore ? [...marks, ...listed.map((text) => wordsOf(text, style))].join(" ") : undefined;
    const needsTypes = this.hasTypes && (isMethod || language.lookups?.includes("overloads"));
    if (!needsTypes) return { counts: [least, most], signature };
    const types = typesOf(heads, style).map((type) => this.expressions.instance(type, list.start + 1));
    return { counts: [least, most, types.map(printArgument)], signature };
  }

  /** Whether a method leaves its body to the types that derive from its own. */
  isRequired(match: Match, isInInterface: boolean): boolean {
    const head = this.head(match);
    if (/@(?:\w+\.)?abstractmethod\b/.test(head)) return true;
    const { parameters, signature } = match.parts;
    const from = (parameters ?? signature ?? nameOf(match)).end;
    const tail = this.file.source.text.slice(from, Math.min(match.node.end, from + MAX_SPELLING_LENGTH));
    if (/^[\w\s]*=\s*0\s*;$/.test(tail)) return true;
    const hasBody = /[{]|(?<!<[^>]*)=/.test(tail) || from + tail.length < match.node.end;
    return !hasBody && (isInInterface || /\babstract\s/.test(head));
  }

  private head(match: Match): string {
    const { start } = nameOf(match);
    return this.file.source.text.slice(match.node.start, Math.min(start, match.node.start + MAX_HEAD_LENGTH));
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
    if (CALL_ON_OWN_TYPE.test(source.text.slice(call.node.start, Math.min(close, open + MAX_ARGUMENT_LENGTH))))
      return undefined;
    const values = items.map((item) => this.storedArgument(item));
    return values.every((value) => value === UNKNOWN) ? items.length : values;
  }

  private storedArgument(item: Capture): string {
    const { language, source } = this.file;
    const pattern = language.argumentNameMark && NAMED_ARGUMENT[language.argumentNameMark];
    if (pattern) pattern.lastIndex = item.start;
    const [prefix = "", name] = pattern?.exec(source.text) ?? [];
    const value = language.lookups?.includes("overloads")
      ? printArgument(this.argument({ ...item, start: item.start + prefix.length }))
      : UNKNOWN;
    return name ? namedArgument(name.slice(0, MAX_ARGUMENT_LENGTH), value) : value;
  }

  private argument(item: Capture): Expression {
    const text = item.end - item.start <= MAX_SPELLING_LENGTH ? this.file.source.of(item) : "";
    const isMore = /^"(?:\\.|[^"\\])*"\s*\./.test(text);
    const name = isMore ? undefined : LITERAL_TYPES.find(([pattern]) => pattern.test(text))?.[1];
    return name ? { kind: "instance", of: { kind: "name", name } } : this.expressions.value(item);
  }
}

function isVariadic(parameter: string, style: ParameterStyle): boolean {
  const isStarred = style === "name: type" && parameter.startsWith("*");
  // Python's `tuple[int, ...]` is one parameter.
  return isStarred || VARIADIC.test(parameter.replace(/\[.*\.\.\..*\]/s, ""));
}

/** A parameter as lib/model/signatures.ts has it. */
function wordsOf(parameter: string, style: ParameterStyle): string {
  const marks = SIGNATURE_MARKS;
  const head = parameter.replace(DEFAULT_VALUE, "");
  if (/^[*/](?:\s|$)/.test(head)) return head.startsWith("*") ? marks.startOfNamed : marks.endOfUnnamed;
  if (head.startsWith("**")) return marks.namedRest;
  if (isVariadic(head, style)) return `${marks.rest} ${marks.startOfNamed}`;
  const named = style === "name: type" ? /([\p{L}\p{N}_]+)`?\s*(?::|#|$)/u : /([\p{L}\p{N}_]+)\s*$/u;
  return (named.exec(head)?.[1] ?? NO_NAME) + (head === parameter ? "" : marks.optional);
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
