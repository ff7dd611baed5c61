/** Reads names, paths and types from their text, in the spellings that most languages share. */

export const NAME = String.raw`[\p{L}_$#@][\p{L}\p{N}\p{M}_$]*`;
const SEPARATOR = String.raw`\s*(?:[?!&]{0,2}\.|::?|\??->|\\)\s*`;
const WORDS = new RegExp(NAME, "gu");
const PATH = new RegExp(`^(?:${SEPARATOR})?${NAME}(?:${SEPARATOR}${NAME})*$`, "u");
const PLAIN_NAME = /^[A-Za-z_]\w*$/;
const TYPE_PREFIX =
  /^(?:[\s:&*?^"'(]|->|@\w+|(?:const|mut|dyn|impl|struct|enum|final|readonly|inout|some|any|extends|out)\s)+/;
const TYPE = new RegExp(`^((?:${SEPARATOR})?${NAME}(?:${SEPARATOR}${NAME})*)\\s*(.*)`, "su");
/** Those of `Machine<S, T>` in `Machine<S, T>.Guard`. */
const INNER_TYPE_ARGUMENTS = /(?:::)?<(?:[^<>]|<[^<>]*>)*>(?=\.\w|::\w)/g;
const ITERATOR = />::(?:const_)?(?:reverse_)?iterator$/;
const NULLABLE = /\|\s*(?:null|undefined|None|nil)\b|\b(?:null|undefined|None)\s*\|/g;
/** Go's `[]T`, `[3]T`, `...T` and `map[K]T`; and `T[]` and `T...`. */
const LIST_PREFIX = /^(?:\[[\w.]*\](?=[\w*[])|\.\.\.|map\[[^\]]*\])/;
const LIST_SUFFIX = /(?:\[\]|\.\.\.)\??$/;
/** The generic collections of the standard libraries. */
const LISTS = new RegExp(
  "^(?:(?:I|IReadOnly|Mutable|Array|Linked|Hash|LinkedHash|Tree|BTree|Sorted|Async|frozen)?" +
    "(?:[Ll]ist|[Ss]et|Collection|Iterable|Iterator|Enumerable|Sequence|Generator|Queue|[Dd]eque)" +
    "|Array|Seq|Stream|Vec|VecDeque|Vector|vector)$",
);
const MAPS =
  /^(?:I|IReadOnly|Mutable|Hash|LinkedHash|Tree|BTree|Concurrent|ConcurrentHash|unordered_|default)?(?:[Mm]ap|[Dd]ict|Mapping|Dictionary)$/;

/** Longer text is no path or type that could be resolved, and is not worth scanning. */
export const MAX_SPELLING_LENGTH = 300;

/** The names in `a.b`, `a::b` or `a->b`. Undefined for anything else. */
export function pathNames(text: string): string[] | undefined {
  if (PLAIN_NAME.test(text)) return [text];
  return text.length <= MAX_SPELLING_LENGTH && PATH.test(text) ? (text.match(WORDS) ?? undefined) : undefined;
}

/** The generic types that are not read as most are. */
export interface KnownTypes {
  /** Those that are used as their first argument is. */
  wrappers?: string[];
  /** Those that the file defines, which are no standard collection even if they are named like one. */
  own?: ReadonlySet<string>;
}

/** The path of the one type that `&shop::Cart<T>` or `Promise<Cart | null>` stands for. */
export function typeName(text: string, known: KnownTypes = {}): string[] | undefined {
  const type = spelledType(text, known);
  return type?.lists === 0 ? type.names : undefined;
}

/** A type as it is written: the path of its name, if it has one, inside so many lists. */
export interface SpelledType {
  names?: string[];
  lists: number;
}

/** `Map<String, List<shop.Cart>>` is `shop.Cart` inside two lists, since a map is taken for a list of its values. */
export function spelledType(text: string, known: KnownTypes = {}): SpelledType {
  if (PLAIN_NAME.test(text)) return { names: [text], lists: 0 };
  const bare = text.slice(0, MAX_SPELLING_LENGTH).replace(NULLABLE, "").replace(/&'\w+/, "").replace(TYPE_PREFIX, "");
  const inList = (element: string): SpelledType => {
    const { names, lists } = spelledType(element, known);
    return { names, lists: lists + 1 };
  };
  // An iterator is used as the element that it points at.
  const iterated = ITERATOR.test(bare) ? spelledType(bare.replace(ITERATOR, ">"), known) : undefined;
  if (iterated?.lists) return { ...iterated, lists: iterated.lists - 1 };
  const prefix = LIST_PREFIX.exec(bare)?.[0];
  if (prefix) return inList(bare.slice(prefix.length));
  if (LIST_SUFFIX.test(bare)) return inList(bare.replace(LIST_SUFFIX, ""));
  // `[Cart]`, `[Cart; 3]` and `[String: Cart]`
  if (bare.startsWith("[")) return inList(bare.slice(1).replace(/^\w+: /, ""));

  const [, path = "", rest = ""] = TYPE.exec(bare.replace(INNER_TYPE_ARGUMENTS, "")) ?? [];
  const names = path.match(WORDS) ?? undefined;
  const name = names?.at(-1) ?? "";
  if (/^[<[]./s.test(rest)) {
    const [first = "", second = ""] = typeArguments(rest);
    if (known.wrappers?.includes(name)) return spelledType(first, known);
    if (known.own?.has(name)) return { names, lists: 0 };
    if (LISTS.test(name)) return inList(first);
    if (MAPS.test(name)) return inList(second);
  }
  const isChoiceOrFunction = /^(?:[<[].*[>\]]\s*)?(?:\||=>|->)/s.test(rest) || name === "Union";
  return { names: isChoiceOrFunction ? undefined : names, lists: 0 };
}

/** `<K, List<V>> and more` gives `K` and ` List<V>`. */
function typeArguments(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text.slice(1)) {
    if ("<[(".includes(character)) depth++;
    if (">])".includes(character) && depth-- === 0) break;
    parts.push(character === "," && depth === 0 ? "" : `${parts.pop()}${character}`);
  }
  return parts;
}
