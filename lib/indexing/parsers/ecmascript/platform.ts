/** What is known of the language's own names, and of a few calls whose result is that of an argument. */
import type { Node } from "oxc-parser";
import { ELEMENT, isName, RESULT } from "../../../model/expressions.ts";
import { dottedName, isFunction, keyName, type NodeOf } from "./tree.ts";
import { allOf, BUILT_IN, type Evaluation, isParameterStep, listOf, step, UNKNOWN_VALUE, type Value } from "./value.ts";

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** Globals that make and hand out only values of their own, so that no call on those is the project's. */
const SELF_CONTAINED = words(`
  String Number Boolean BigInt Symbol Date RegExp Math Intl ArrayBuffer DataView Uint8Array Buffer console crypto
  fetch Request Response Headers URL URLSearchParams FormData Blob File WebSocket AbortController AbortSignal
  TextEncoder TextDecoder ReadableStream WritableStream TransformStream Disposable AsyncDisposable`);

/** Generic types whose first argument is the type of their elements, and those whose second is. */
const LISTS = words(`
  Array ReadonlyArray Set ReadonlySet Iterable IterableIterator AsyncIterable AsyncIterableIterator Generator
  AsyncGenerator`);
const MAPS = words("Map ReadonlyMap WeakMap");

/** Calls that give their first argument, or a promise of it. */
const PASS_THROUGH = words("Object.freeze Object.seal Promise.resolve Array.from structuredClone");

/** Methods of objects, strings, arrays and promises. A call of one on an unknown value is seldom the project's. */
export const COMMONPLACE = words(`
  toString toJSON valueOf hasOwnProperty then catch finally resolve reject bind call apply next
  at concat entries every filter find findIndex flat flatMap forEach includes indexOf join keys map pop push reduce
  reverse shift slice some sort splice unshift values
  charAt endsWith match padEnd padStart repeat replace replaceAll split startsWith substring toLowerCase toUpperCase trim`);

/** The functions and classes that runtimes and test runners provide most often. Browsers have many more. */
const PROVIDED = words(`
  Object Array Function Promise Proxy Map Set WeakMap WeakSet WeakRef Error TypeError RangeError SyntaxError EvalError
  ReferenceError URIError AggregateError Event EventTarget CustomEvent DOMException Worker Image MessageChannel
  XMLHttpRequest FileReader MouseEvent KeyboardEvent ErrorEvent MessageEvent EventSource BroadcastChannel DOMParser
  MutationObserver ResizeObserver IntersectionObserver Int8Array Uint16Array Uint32Array Int32Array Float32Array
  Float64Array SharedArrayBuffer FinalizationRegistry
  parseInt parseFloat isNaN isFinite eval escape unescape encodeURI encodeURIComponent decodeURI decodeURIComponent
  atob btoa structuredClone queueMicrotask setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate
  requestAnimationFrame cancelAnimationFrame addEventListener removeEventListener getComputedStyle matchMedia alert
  confirm prompt postMessage require define describe suite context it test expect assert before after beforeAll
  afterAll beforeEach afterEach`);

export const isBuiltIn = (name: string): boolean => SELF_CONTAINED.has(name) || PROVIDED.has(name);

/** A name that the file neither declares nor imports. */
export function globalValue(name: string): Value {
  if (name === "undefined") return BUILT_IN;
  return SELF_CONTAINED.has(name) ? selfContained(name) : { text: name };
}

/** It and its members keep their names, so that their uses are recorded. */
function selfContained(text: string): Value {
  const isMember = (name: string): boolean => isName(name) && !isParameterStep(name);
  return {
    text,
    answer: (name) => (isMember(name) && !text.includes(" ") ? selfContained(`${text} ${name}`) : BUILT_IN),
  };
}

/** A value of a generic type such as `Set<Item>`, given the values of its arguments. */
export function collectionOf(type: string, argument: (index: number) => Value): Value | undefined {
  if (LISTS.has(type)) return listOf(argument(0));
  if (MAPS.has(type)) return listOf(argument(1));
  if (type !== "Record") return undefined;
  // Every member of a record is an element, which the stored form cannot say.
  const element = argument(1);
  return { text: UNKNOWN_VALUE.text, parts: [UNKNOWN_VALUE, listOf(element)], answer: () => element };
}

/** The result of a call that hands on what it is given. */
export function customaryResult(
  call: NodeOf<"CallExpression" | "NewExpression">,
  { value, typed }: Evaluation,
): Value | undefined {
  const { callee, typeArguments } = call;
  const [first] = call.arguments as Node[];
  const given = (): Value => (first ? value(first) : UNKNOWN_VALUE);
  const made = (): Value => (isFunction(first) ? step(given(), RESULT) : given());
  const stated = (index: number): Value | undefined =>
    typeArguments?.params[index] && typed(typeArguments.params[index]);

  const path = dottedName(callee) ?? "";
  if (PASS_THROUGH.has(path)) return given();
  if (path === "Object.values") return listOf(step(given(), ELEMENT));
  if (path === "Object.keys" || path === "JSON.stringify") return BUILT_IN;
  if (path === "Object.entries") return listOf(UNKNOWN_VALUE);
  if (path === "Object.assign") return allOf(call.arguments.map(value));
  if (path === "Promise") return stated(0) ?? UNKNOWN_VALUE;
  const collection = collectionOf(
    value(callee).text,
    (index) => stated(index) ?? (index === 0 ? step(given(), ELEMENT) : UNKNOWN_VALUE),
  );
  if (collection) return collection;

  const isMethod = callee.type === "MemberExpression";
  switch (isMethod ? keyName(callee.property, callee.computed) : path) {
    case "bind":
      return isMethod ? value(callee.object) : undefined;
    case "toString":
      return BUILT_IN;
    case "then":
      return isMethod && isFunction(first) ? made() : undefined;
    case "map":
      return value(callee).text === BUILT_IN.text && isFunction(first) ? listOf(made()) : undefined;
    case "useMemo":
      return stated(0) ?? made();
    case "useState":
      return listOf(stated(0) ?? made());
    case "useRef":
      return { ...BUILT_IN, answer: (name) => (name === "current" ? (stated(0) ?? given()) : undefined) };
    default:
      return undefined;
  }
}
