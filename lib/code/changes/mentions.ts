/** Ties that are only text: code that names a data file, and tests that spell a route or a message. */

import { servesTests } from "../../model/file-roles.ts";
import { hasTrait } from "../../model/formats.ts";
import type { View } from "../../model/view.ts";
import { grep } from "../grep/grep.ts";
import { compile, escapeLiteral } from "../grep/matcher.ts";
import type { MatchedLine } from "../grep/scan.ts";
import type { GrepStores } from "../grep/selection.ts";
import type { Comparison } from "./compare.ts";
import { type Dependent, trailOf } from "./dependents.ts";
import { controllerOf, type Route, routeOfFile, routeOfLine, routesAround } from "./routes.ts";
import { nameOf } from "./test-files.ts";
import { editedLines } from "./test-words.ts";

/** What one search looks for, and the lines that it takes. */
const MAX_PATTERNS = 40;
const MAX_LINES = 400;
/** A handler is the changed code itself, or uses it within this many steps. One more leads to the table of routes. */
const MAX_HANDLER_DEPTH = 3;
const MAX_HANDLERS = 60;
/** How far above a line the route that it is a part of may start. */
const LINES_ABOVE = 30;

const STRING = /(["'`])(?:\\.|(?!\1).)*\1/g;
/** Three or four words, from each word on. */
const PHRASE = /(?<!\p{L})(?=(\p{L}{1,30}(?: \p{L}{1,30}){2,3}))/gu;
const MAX_PHRASES = 20;

export interface Mention {
  path: string;
  line: number;
  /** The changed file that it names. */
  named: string;
}

export interface Request {
  /** Of a test. */
  path: string;
  weight: number;
  reason: string;
}

async function linesOfCode(stores: GrepStores, view: View, patterns: string[]): Promise<MatchedLine[]> {
  if (patterns.length === 0) return [];
  const matcher = await compile([...new Set(patterns)].slice(0, MAX_PATTERNS), { regex: true });
  const { lines } = await grep(stores, [view], matcher, { limit: MAX_LINES, count: false, codeFirst: true });
  return lines.filter(({ file }) => file.kind === "code");
}

/** Whether a line has the file's name, after no other folders than its own. */
function namesFile(text: string, path: string): boolean {
  const written = new RegExp(String.raw`(?<![\w.-])((?:[\w.-]+/)*)${escapeLiteral(nameOf(path))}(?![\w-])`, "g");
  return [...text.matchAll(written)].some(([, folders = ""]) => {
    const nearest = folders.split("/").at(-2) ?? ".";
    return (
      nearest.startsWith(".") || text.includes(`@${folders}`) || `/${path}`.endsWith(`/${nearest}/${nameOf(path)}`)
    );
  });
}

/** The lines of code that name a changed file which is not code: data, a template, a query. */
export async function findMentions(stores: GrepStores, view: View, { files }: Comparison): Promise<Mention[]> {
  const paths = files.flatMap(({ path, before, after }) => {
    const { kind, language = "" } = after ?? before ?? {};
    const isData = kind === "code" ? hasTrait(language, "loaded-by-name") : kind !== "document" || servesTests(path);
    return isData && /\w\.\w/.test(nameOf(path)) ? [path] : [];
  });
  const lines = await linesOfCode(
    stores,
    view,
    paths.map((path) => escapeLiteral(nameOf(path))),
  );
  return lines.flatMap(({ path, line, text }) =>
    paths.filter((named) => named !== path && namesFile(text, named)).map((named) => ({ path, line, named })),
  );
}

/** `trail` is the way from the route to the change. */
type Handled = Route & { weight: number; trail: string[] };

/** The routes whose declarations stand on these definitions, or around the lines on which they use the change. */
async function declaredRoutes({ code }: GrepStores, handlers: Dependent[]): Promise<Handled[]> {
  const places = handlers.flatMap((handler) => {
    const { node, line, depth } = handler;
    const head = node.definition && { handler, first: node.definition.start_line, last: node.line, name: node.name };
    const use = depth > 0 && { handler, first: Math.max(1, line - LINES_ABOVE), last: line, name: undefined };
    return [head, use].flatMap((place) => place || []);
  });
  const texts = await code.lines(
    places.map(({ handler, first, last }) => ({
      version: handler.node.file.stored.version,
      start_line: first,
      end_line: last + 1,
    })),
  );
  return places.flatMap(({ handler, first, last, name }, at) => {
    const lines = texts[at] ?? [];
    const routes =
      name === undefined
        ? routesAround(lines, last - first)
        : lines.slice(0, last - first + 1).flatMap((text) => routeOfLine(text, name) ?? []);
    const trail = trailOf(handler).slice(name === undefined ? 1 : 0);
    return routes.map((route) => ({ ...route, weight: handler.weight, trail }));
  });
}

/** A handler that is written inside its route's declaration is no definition, so the changed lines are read. */
function editedRoutes({ files, sources }: Comparison): Handled[] {
  return files.flatMap(({ path, before, after }) => {
    const [earlier, lines = []] = [before, after].map((file) => sources.get(file?.version ?? 0)?.lines);
    if (servesTests(path) || !earlier) return [];
    const kept = new Set(earlier);
    const changed = lines.flatMap((text, at) => (kept.has(text) ? [] : at)).slice(0, MAX_HANDLERS);
    const routes = changed.flatMap((at) =>
      routesAround(lines.slice(Math.max(0, at - LINES_ABOVE), at + 2), Math.min(at, LINES_ABOVE)),
    );
    return routes.map((route) => ({ ...route, weight: 1, trail: [path] }));
  });
}

/** Rails names a handler in a string, `rooms#vacancies`, and gives a controller its usual routes unasked. */
async function conventionalRoutes(stores: GrepStores, view: View, handlers: Dependent[]): Promise<Handled[]> {
  const handled = (handler: Dependent, route?: Route): Handled[] =>
    route ? [{ ...route, weight: handler.weight, trail: trailOf(handler) }] : [];
  const actions = handlers.flatMap((handler) => {
    const controller = controllerOf(handler.node.file.path);
    return controller ? [{ handler, action: `${controller}#${handler.node.name}` }] : [];
  });
  const lines = await linesOfCode(
    stores,
    view,
    actions.map(({ action }) => escapeLiteral(action)),
  );
  return [
    ...actions.flatMap(({ handler, action }) =>
      lines.filter(({ text }) => text.includes(action)).flatMap(({ text }) => handled(handler, routeOfLine(text))),
    ),
    ...handlers.flatMap((handler) =>
      handled({ ...handler, weight: handler.weight / 2 }, routeOfFile(handler.node.file.path)),
    ),
  ];
}

/** Runs of words from the strings that the change has taken out of the source. A test often has only a part of one. */
function lostPhrases(comparison: Comparison): { path: string; phrase: string }[] {
  const edited = editedLines(comparison).filter(({ path }) => !servesTests(path));
  const gained = edited.flatMap((each) => each.gained).join("\n");
  return edited.flatMap(({ path, lost }) => {
    const strings = lost.filter((line) => !/^\s*(?:\/\/|#|\*)/.test(line)).flatMap((line) => line.match(STRING) ?? []);
    const phrases = strings.flatMap((text) => [...text.matchAll(PHRASE)].map(([, phrase = ""]) => phrase));
    return phrases.filter((phrase) => !gained.includes(phrase)).map((phrase) => ({ path, phrase }));
  });
}

/** The tests that request a route whose handler the change reaches, or that expect a text which it has taken out. */
export async function findRequests(
  stores: GrepStores,
  view: View,
  comparison: Comparison,
  reached: Dependent[],
): Promise<Request[]> {
  const handlers = reached
    .filter(({ node, depth, isGuess }) => depth <= MAX_HANDLER_DEPTH && !isGuess && !servesTests(node.file.path))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_HANDLERS);
  const found = await Promise.all([declaredRoutes(stores, handlers), conventionalRoutes(stores, view, handlers)]);
  const routes = [...editedRoutes(comparison), ...found.flat()].sort((a, b) => b.weight - a.weight);
  const sought = [
    ...lostPhrases(comparison)
      .slice(0, MAX_PHRASES)
      .map(({ path, phrase }) => ({ patterns: [phrase], weight: 1, reason: `expects a text that ${path} had` })),
    ...routes.slice(0, MAX_PATTERNS).map(({ label, patterns, weight, trail }) => ({
      patterns,
      weight,
      reason: `may request it: ${[label, ...trail].join(" → ")}`,
    })),
  ];
  const lines = await linesOfCode(
    stores,
    view,
    sought.flatMap(({ patterns }) => patterns),
  );
  const inTests = lines.filter(({ path }) => servesTests(path));
  return sought.flatMap(({ patterns, weight, reason }) => {
    const pattern = new RegExp(patterns.join("|"));
    const paths = new Set(inTests.filter(({ text }) => pattern.test(text)).map(({ path }) => path));
    return [...paths].map((path) => ({ path, weight: weight / Math.sqrt(paths.size), reason }));
  });
}
