/** Reads the routes of web frameworks from their text, and says how a test would spell a request for each. */
import { escapeLiteral } from "../grep/matcher.ts";

export interface Route {
  label: string;
  /** Regular expressions, of which a line that requests it matches one. There is at least one. */
  patterns: string[];
}

const VERB = "get|post|put|patch|delete|options|all|any|match|use|route|mount|(?:re_)?path|url|websocket|add_url_rule";
/** `app.get("/free"`, `path('free/'`, `@GetMapping(value = "/free"`, `mux.HandleFunc("GET /free"`, `get "/free"`. */
const DECLARATION = new RegExp(
  String.raw`\b(?:(?:http|map|api_|add_)?(?:${VERB})|handle(?:func)?|[a-z]+mapping)` +
    String.raw`(?:\(\s*|\s+)(?:(?:value|path)\s*=\s*)?r?["'\x60](?:[A-Z]+ )?(?<path>[^"'\x60\s]{0,200})["'\x60]`,
  "i",
);
const ROUTE_NAME = /\b(?:name|endpoint|as)(?:\s*=>?\s*|:\s*|\(\s*)["':](?<name>[\w.-]{3,100})/;
const ANNOTATION = /^\s*(?:@|#?\[)/;
/** `<int:id>`, `:id`, `{id}`, `[id]`, `(?P<id>…)`, `*rest`. */
const PARAMETER = /[<:{[(*]/;
const QUOTE = String.raw`["'\x60]`;
/** A shorter word is in too many strings. */
const MIN_WORD_LENGTH = 3;
/** Where the folders spell the route, as in Next.js, SvelteKit and Nuxt. */
const ROUTE_FILE =
  /(?:^|\/)(?:app|routes)\/(.+)\/(?:route|\+server|\+?page)\.\w+$|(?:^|\/)(?:pages|server)\/(api\/[^.]+)\./;

/** A test may put a prefix before the path and a query after it, and builds what stands for a parameter. */
function patternOfPath(path: string): string[] {
  const segments = path
    .replace(/^\^|\$$/g, "")
    .split("/")
    .filter(Boolean);
  const last = segments.findLastIndex((segment) => !PARAMETER.test(segment));
  if (!segments.some((segment) => !PARAMETER.test(segment) && segment.length >= MIN_WORD_LENGTH)) return [];
  const spelt = segments
    .slice(0, last + 1)
    .map((segment) => (PARAMETER.test(segment) ? "[^/]+" : escapeLiteral(segment)));
  return [`/${spelt.join("/")}${last < segments.length - 1 ? "/" : `/?(?:${QUOTE}|\\?)`}`];
}

/** As Django's `reverse("rooms:free")`, Flask's `url_for("rooms.free")` and Rails's `free_path` have it. */
function patternsOfName(name: string): string[] {
  const word = escapeLiteral(name);
  return name.length < MIN_WORD_LENGTH
    ? []
    : [
        `(?:reverse\\w*|url_for|route|url_path_for)\\(\\s*${QUOTE}(?:[\\w.:-]*[.:])?${word}${QUOTE}`,
        `\\b${word}_(?:path|url)\\b`,
      ];
}

function routeOf(label: string, patterns: string[]): Route | undefined {
  return patterns.length > 0 ? { label, patterns } : undefined;
}

/** The route that a text declares. With `handler`, it counts only as an annotation of the function so named. */
export function routeOfLine(text: string, handler?: string): Route | undefined {
  const path = DECLARATION.exec(text)?.groups?.path;
  const isAnnotation = ANNOTATION.test(text);
  const name = ROUTE_NAME.exec(text)?.groups?.name ?? handler;
  // `settings.get("theme")` is no route.
  const isRoute =
    isAnnotation || (handler === undefined && (path?.includes("/") || name !== undefined || text.includes("#")));
  if (path === undefined || !isRoute) return undefined;
  const unnamed = path.replace(/^\/|\/$/g, "").replaceAll("/", "_");
  const names = name ? [name] : /^\w+$/.test(unnamed) ? [unnamed] : [];
  return routeOf(path || (name ?? ""), [...patternOfPath(path), ...names.flatMap(patternsOfName)]);
}

/** The route whose declaration the line at an index is a part of, if any. The next line may have its name. */
export function routesAround(lines: string[], index: number): Route[] {
  let depth = 0;
  for (let first = index; first >= 0; first--) {
    const text = lines[first] ?? "";
    const opened = first < index ? text.split("(").length - text.split(")").length : 0;
    depth += opened;
    if (first < index && (opened <= 0 || depth <= 0)) continue;
    const isWhole =
      first === index && text.split("(").length <= text.split(")").length && !/\b(?:do|\{)\s*$/.test(text);
    const statement = isWhole ? text : lines.slice(first, Math.min(index + 2, first + 5)).join(" ");
    const route = DECLARATION.exec(statement)?.index ?? text.length;
    if (route < text.length) return [routeOfLine(statement) ?? []].flat();
    depth = 0;
  }
  return [];
}

/** `rooms` for Rails's `app/controllers/rooms_controller.rb`. */
export function controllerOf(path: string): string | undefined {
  return /(?:^|\/)controllers\/(?:.*\/)?(\w+)_controller\.rb$/.exec(path)?.[1];
}

/** The routes that a file serves because of where it lies. */
export function routeOfFile(path: string): Route | undefined {
  const controller = controllerOf(path);
  if (controller) {
    const helpers = [controller, controller.replace(/s$/, "")].map((name) => `${name}_(?:path|url)\\b`);
    return routeOf(`/${controller}`, [...helpers, `/${controller}(?:${QUOTE}|[/?.])`]);
  }
  const [, folders, api] = ROUTE_FILE.exec(path) ?? [];
  const spelt = (folders ?? api)?.replace(/\([^/]*\)\/?|\/index$/g, "");
  return spelt ? routeOf(`/${spelt}`, patternOfPath(spelt)) : undefined;
}
