import fc from "fast-check";

/** Few enough for random patterns to match, with every kind of trouble: odd cases, marks, other digits, emoji. */
const WORDS = ["load", "Load", "LOAD", "task", "taſK", "tas\u212a", "ab", "a", "_x", "42", "٤٢", "é", "É", "e\u0301"];
const FOREIGN = ["straße", "STRAẞE", "σας", "ΣΑΣ", "İi", "ıI", "ǆǅǄ", "файл", "ФАЙЛ", "订单", "😀", "𐐀𐐨"];
const MARKS = [" ", " ", " ", ".", "(", ")", "-", "%", "\\", "[", "]", "{", '"', "\t", "\u00a0", "$", "|", "*"];

const piece = fc.constantFrom(...WORDS, ...WORDS, ...FOREIGN, ...MARKS, ...MARKS);

export const randomLine = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));

/** Part of a line that may well occur, cut anywhere. */
const literal = fc
  .tuple(fc.array(piece, { minLength: 1, maxLength: 2 }), fc.nat(1))
  .map(([pieces, skipped]) => [...pieces.join("")].slice(skipped).join("") || "a");

const escaped = literal.map((text) => text.replace(/[\\.+*?()|[\]{}^$-]/g, "\\$&"));

const classes = String.raw`. \w \W \d \D \s \S \pL \p{Lu} \P{Ll} \p{Greek} \p{Han} [a-k] [^a-z] [^\w\s] [lL] [é-ü] [^k]
  [[:upper:]] [[:^alpha:]] [\w&&[^a-f]] [a-z--aeiou] [a-l~~d-z] []a] [a-] \x{1F600} \u00e9 \x41 [\d\p{Cyrillic}]`;

const { regex } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: escaped, weight: 5 },
    { arbitrary: fc.constantFrom(...classes.split(/\s+/)), weight: 3 },
    fc.tuple(fc.constantFrom("(", "(?:", "(?i:", "(?-i:"), tie("regex")).map(([open, inner]) => `${open}${inner})`),
  ),
  repeated: fc
    .tuple(tie("atom"), fc.constantFrom("", "", "", "", "?", "*", "+", "+?", "{2}", "{1,3}", "{0,2}", "{2,}"))
    .map((parts) => parts.join("")),
  sequence: fc
    .tuple(
      fc.constantFrom("", "", "", "", "^", "\\b", "\\B"),
      fc.array(tie("repeated"), { minLength: 1, maxLength: 3 }),
      fc.constantFrom("", "", "", "", "$", "\\b", "\\B"),
    )
    .map((parts) => parts.flat().join("")),
  regex: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((branches) => branches.join("|")),
}));

/** The arguments of `kairos_grep`. */
export const randomSearch = fc
  .tuple(
    fc.oneof(
      literal.map((pattern) => ({ pattern })),
      { arbitrary: regex.map((pattern) => ({ pattern, regex: true })), weight: 3 },
    ),
    fc.boolean(),
    fc.constantFrom(false, false, true),
  )
  .map(([search, ignore_case, word]) => ({ ...search, ignore_case, word }));
