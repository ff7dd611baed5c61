/** Measures how well a definition's name answers a question. */
import { roleOf } from "../../model/file-roles.ts";
import { CALLABLE_KINDS, TYPE_KINDS } from "../../model/structure.ts";
import { DECLARATIONS, scale } from "./file-measures.ts";
import { ownerOf, STOP_WORDS } from "./matches.ts";
import type { Question } from "./question.ts";
import type { CandidateFile } from "./retrieve.ts";
import type { Measures } from "./signals.ts";
import { identifiersOf, tokenize, wholeOf } from "./tokenizer.ts";
import type { Weighed } from "./weighed-terms.ts";
import type { OutlinedSpan } from "./word-record.ts";

const LONG_DEFINITION_LINES = 200;
/** The part of `exact_name` for a heading or key, which yields to a definition in code. */
const NAME_OUTSIDE_CODE = 0.25;
/** The same for a name typed as separate words, which may not be meant as one. */
const NAME_IN_WORDS = 0.05;
/** What a word of the query is worth in the name of a definition's class, against its own name. */
const OWNER_WORTH = 0.7;
/** Whoever describes code in words is after what does the work, more than a field or type that is named for it. */
const KINDS_WITH_BEHAVIOUR: ReadonlySet<string> = new Set([...CALLABLE_KINDS, "class", "struct"]);
const DECLARATION_WORTH = 0.25;
/** What tells apart the definitions that share a name. */
const MARKS = { spelling: 0.3, owner: 0.3, source: 0.2, type: 0.1, length: 0.1, topLevel: 0.025, prototype: -0.4 };
/** In a header, a function of so few lines is only declared. */
const PROTOTYPE_LINES = 3;

export const isCallable = ({ kind }: { kind: string }): boolean => (CALLABLE_KINDS as ReadonlySet<string>).has(kind);
export const isType = ({ kind }: { kind: string }): boolean => (TYPE_KINDS as ReadonlySet<string>).has(kind);

/** `name_fit` is high only when the name has most of the title and little else. */
export function measureNameWords({ titleWords }: Weighed, span: OutlinedSpan, isSource: boolean): Measures {
  const own = tokenize(span.name).words.filter((word) => !STOP_WORDS.has(word));
  const owner = tokenize(ownerOf(span)).words;
  const shareInTitle = (words: string[]): number =>
    words.filter((word) => titleWords.some(({ token }) => token === word)).length / Math.max(1, words.length);
  let ofTitle = 0;
  for (const { token, share } of titleWords) {
    ofTitle += share * (own.includes(token) ? 1 : OWNER_WORTH * Number(owner.includes(token)));
  }
  const fit = ofTitle ** 2 * shareInTitle(own) * (KINDS_WITH_BEHAVIOUR.has(span.kind) ? 1 : DECLARATION_WORTH);
  // A test's name is its title, and is about other code.
  return { name_fit: isSource && span.kind !== "test" ? fit : 0, owner: shareInTitle(owner) };
}

/** For a definition that has one of the names that the whole query may be. */
export function measureAskedName({ symbol, title }: Question, span: OutlinedSpan, file: CandidateFile): Measures {
  if (!symbol || file.kind !== "code") {
    const isAll = [span.name, span.qualified_name].map(wholeOf).includes(wholeOf(title));
    return isAll ? { exact_name: symbol ? NAME_OUTSIDE_CODE : NAME_IN_WORDS } : {};
  }
  // In `json.loads` the owner is a module. In `cart.py` there is no owner, and a function `py` is not meant.
  const place = new Set(identifiersOf(`${file.path} ${span.qualified_name}`).map(wholeOf));
  const [name = "", owner] = symbol.toReversed();
  const isOwned = owner === undefined || place.has(wholeOf(owner));
  if (!isOwned && wholeOf(span.name) !== wholeOf(title)) return { mentioned_name: 1 };

  const own = identifiersOf(span.qualified_name);
  const isShort = span.end_line - span.start_line < PROTOTYPE_LINES;
  const isPrototype = isShort && isCallable(span) && DECLARATIONS.test(file.path);
  const marks =
    MARKS.spelling * Number(own.at(-1) === name) +
    MARKS.owner * Number(owner !== undefined && own.at(-2) === owner) +
    MARKS.source * Number(roleOf(file) === undefined) +
    MARKS.type * Number(isType(span)) +
    MARKS.length * scale(span.end_line - span.start_line + 1, 1, LONG_DEFINITION_LINES) +
    MARKS.prototype * Number(isPrototype) +
    MARKS.topLevel * Number(own.length === 1);
  return { exact_name: 1, best_definition: marks };
}
