/** Says what a block's parameter and its `this` are, where the function that is given the block is a known one. */
import type { Capture, Match, Matches } from "./captures.ts";
import type { Language } from "./language.ts";
import type { Source } from "./source.ts";

/** The methods of collections that pass each element to a block, as the standard libraries call them. */
const PASSES_ELEMENTS = new RegExp(
  `^(?:${[
    "(?:for_?|on)?each|(?:flat|filter|compact|find)?_?map(?:NotNull)?|select(?:Many)?|collect",
    "filter(?:Not)?|where|reject|find|detect|position|(?:first|last|single)(?:OrNull|OrDefault)?",
    "(?:any|all|none)(?:Match|\\?)?|count|sum(?:Of)?|(?:sort|sorted|order|then|group|min|max)_?by|to(?:Dictionary|Lookup)",
  ].join("|")})$`,
  "i",
);

/** Before every pattern of the query, so that what is added here wins. */
const FIRST_PATTERN = -1;

export function addCallbackMatches(matches: Matches, source: Source, language: Language): void {
  const { callbacks = {}, implicitParameter } = language;
  const addLocal = (block: Capture, parameter: Capture | undefined, parts: Match["parts"]): void => {
    if (!parameter && !implicitParameter) return;
    const node = parameter ?? { ...block, end: block.start + 1 };
    const spelling = parameter ? undefined : implicitParameter;
    matches.local.push({ role: "local", variant: "", node, pattern: FIRST_PATTERN, parts, spelling });
  };
  const described = new Set<number>();
  for (const { node, parts } of matches.callback) {
    const { receiver, name, parameter } = parts;
    const callee = name ? source.of(name) : "";
    if (callbacks.asSelf?.includes(callee)) {
      matches.scope.push({ role: "scope", variant: "", node, pattern: FIRST_PATTERN, parts: { self: receiver } });
    } else if (callbacks.asParameter?.includes(callee)) addLocal(node, parameter, { value: receiver });
    else if (PASSES_ELEMENTS.test(callee)) addLocal(node, parameter, { each: receiver });
    else continue;
    described.add(node.start);
  }
  if (!implicitParameter) return;
  for (const { node } of matches.scope) {
    if (source.text[node.start] === "{" && !described.has(node.start)) addLocal(node, undefined, {});
  }
}
