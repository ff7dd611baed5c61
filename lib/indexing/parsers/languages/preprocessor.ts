/**
 * A grammar sees code before the preprocessor does, and loses its way at what that would remove. These functions put
 * spaces there, so that every offset and line stays as it was.
 */

const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)(?:\\\n|\/\*[^*]{0,500}\*\/|.)*/gm;
const COMMENT_OR_LITERAL = String.raw`//.*|/\*[\s\S]*?(?:\*/|$)|"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,4}'`;
const BRACKET = new RegExp(`${COMMENT_OR_LITERAL}|[{}()]`, "g");

export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

/** How many more brackets the code opens than it closes. */
function opened(code: string): number {
  let count = 0;
  for (const [token] of code.matchAll(BRACKET)) {
    if (token === "{" || token === "(") count++;
    if (token === "}" || token === ")") count--;
  }
  return count;
}

/**
 * Removes `#if`, `#else` and their kin, and keeps every branch, since each has definitions worth finding. Where the
 * first branch leaves a bracket open, as when two give different heads to one function, it alone is kept.
 */
export function withoutConditionals(text: string): string {
  const groups: { opened: number; skipping: boolean }[] = [];
  let result = "";
  for (const { 0: directive, 1: word, index } of text.matchAll(CONDITIONAL)) {
    const code = text.slice(result.length, index);
    const group = groups.at(-1);
    result += (group?.skipping ? blank(code) : code) + blank(directive);
    if (group && !group.skipping) group.opened += opened(code);

    if (word === "if") groups.push({ opened: 0, skipping: group?.skipping ?? false });
    else if (word === "endif") groups.pop();
    else if (group?.opened) group.skipping = true;
  }
  return result + text.slice(result.length);
}

const MACRO = String.raw`\b_*[A-Z][A-Z\d]*_[A-Z\d_]+\b`;
const ARGUMENTS = String.raw`(?:\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\))?`;
const TYPE_WORD = "(?:void|int|char|bool|long|short|unsigned|float|double|auto)";
const SPECIFIER = "(?:static|inline|extern|explicit|constexpr|virtual|friend|template|struct|class|typename)";

/** The places where only a macro can stand. Each pattern matches the macro alone. */
const MACRO_PLACES = [
  // On a line of its own: BEGIN_NAMESPACE
  String.raw`(?<=(?:^|\n)[ \t]{0,40})${MACRO}${ARGUMENTS}(?=[ \t]*(?://.*)?\n\s{0,200}(?:[\w#/~}]|$))`,
  // Before a type and a name: API int total(), but not SIZE_TYPE total()
  String.raw`${MACRO}${ARGUMENTS}(?=\s{1,200}(?:(?:${TYPE_WORD}|${SPECIFIER})\b|\w+(?:[ *&]+[A-Za-z_]|<|::\w+[ <])))`,
  // Before another macro, a destructor, or a constructor with initializers: CONST_EXPR Cart(int n) : size(n)
  String.raw`${MACRO}(?= (?:${MACRO} |~|\w+\([^;{}]{0,200}\)\s{1,40}: ))`,
  // Between a type or keyword and a name: void CALL_CONVENTION run(), class API Cart {
  String.raw`(?<=\b(?:${TYPE_WORD}|[A-Z]{3,20})[ *]{1,3})[A-Z_]{4,40}(?= \w+\()`,
  String.raw`(?<=\b(?:class|struct) )(?:${MACRO}|[A-Z]{3,40})${ARGUMENTS}(?= (?!final\b)\w+\s{0,200}(?:[{:]|final\b))`,
  String.raw`(?<=\b(?:if|explicit) )${MACRO}(?= )`,
  // Between a type and a name, as the Linux kernel marks its functions: int __init drv_init(void)
  String.raw`(?<=\w[ *]{1,3})(?<!\b(?:struct|union|enum|static|const|extern|inline|return|else) )__[a-z_]{2,30}(?= \*?\w+ ?[(=;[])`,
  // After the parameters: size() const NO_EXCEPT {
  String.raw`(?<=(?:\)|\bconst|\boverride)\s{1,40})${MACRO}${ARGUMENTS}(?=\s{1,200}(?:\{|-> |: ))`,
];
const UNTOUCHED = String.raw`${COMMENT_OR_LITERAL}|#(?:\\\n|.)*`;
const MACRO_OR_UNTOUCHED = new RegExp(`(${UNTOUCHED})|\\b(?=[A-Z_])(?:${MACRO_PLACES.join("|")})`, "g");

/** Removes the macros that decorate declarations, which custom spells in capitals with an underscore. */
export function withoutMacros(text: string): string {
  return text.replace(MACRO_OR_UNTOUCHED, (match, untouched?: string) => {
    if (untouched === undefined) return blank(match);
    // The grammar ends a macro's body at the first comment in it.
    return match.startsWith("#") && match.includes("\n") ? match.replace(/\/\*|\/\//g, "  ") : match;
  });
}

/** A designator, as in `.rate =`, or a comma that ends a list. */
const ONLY_IN_INITIALIZERS = String.raw`\.(?<=[({,]\s{0,200}\.)[A-Za-z_][\w.[\]]*\s*=(?!=)|,(?=\s*[)}])`;
const MAY_HAVE_INITIALIZERS = /,\s*\)|\((?:[^(){};]{0,300},)?\s*\.[A-Za-z_]|\),\s*\.\w[^{};]{0,300}\);/;
const BRACKET_OR_INITIALIZER = new RegExp(`${UNTOUCHED}|[{}()]|(${ONLY_IN_INITIALIZERS})`, "g");

/** A macro's arguments may be those of an initializer: `FILL(.taps = { 4, 5 },)`. They become `FILL(( 4, 5 ))`. */
export function withPlainArguments(text: string): string {
  if (!MAY_HAVE_INITIALIZERS.test(text)) return text;
  const open: { start: number; isInitializer: boolean }[] = [];
  let result = "";
  for (const { 0: token, 1: mark, index } of text.matchAll(BRACKET_OR_INITIALIZER)) {
    const group = token === ")" || token === "}" ? open.pop() : open.at(-1);
    if (token === "(" || token === "{") open.push({ start: index, isInitializer: false });
    else if (group && mark) group.isInitializer = true;
    else if (group?.isInitializer && token === ")" && group.start >= result.length) {
      const plain = text
        .slice(group.start, index + 1)
        .replace(new RegExp(ONLY_IN_INITIALIZERS, "g"), blank)
        .replace(/\{(\s*)\}/g, "0$1 ")
        .replaceAll("{", "(")
        .replaceAll("}", ")");
      result += text.slice(result.length, group.start) + plain;
    }
  }
  return result + text.slice(result.length);
}

const DIRECTIVE = /^[ \t]*#[ \t]*(if|endif|define)\w*[ \t]*(\w{0,200})/gm;

/** The macros that only some builds define, as a stand-in for `snprintf` is. A header's guard is no condition. */
export function conditionalMacros(text: string): string[] {
  const directives = [...text.matchAll(DIRECTIVE)];
  const [first, second] = directives;
  // The name is empty in `#if !defined(CART_H)`.
  const isGuarded = first?.[1] === "if" && second?.[1] === "define" && ["", second[2]].includes(first[2]);
  const names = new Set<string>();
  let depth = isGuarded ? -1 : 0;
  for (const [, word, name] of directives) {
    if (word === "if") depth++;
    else if (word === "endif") depth--;
    else if (name && depth > 0) names.add(name);
  }
  return [...names];
}
