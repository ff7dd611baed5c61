/** Small edits to the declaration of one function or method. None moves a line. */
import { parserFor } from "../../lib/indexing/parsers/registry.ts";
import { sha256Hex } from "../../lib/model/ids.ts";
import type { Definition } from "../../lib/model/structure.ts";
import type { Language } from "./subjects.ts";

export const MUTATION_KINDS = ["rename", "delete", "parameter"] as const;
export type MutationKind = (typeof MUTATION_KINDS)[number];

/** The lines of each file, by path. */
export type Files = Map<string, string[]>;

export interface Callable extends Definition {
  path: string;
}

export interface Mutation {
  kind: MutationKind;
  name: string;
  path: string;
  /** These take the place of as many, from `first` on. */
  first: number;
  lines: string[];
}

const NEW_PARAMETER: Record<Language, string> = {
  typescript: "extra: symbol",
  python: "extra: complex",
  go: "extra complex64",
  java: "Thread extra",
  rust: "extra: i128",
};
/** A parameter that a call may leave out. */
const OPTIONAL = /^\s*(?:\*|\/)|\.\.\.|^\s*\w+\?|(?<![=!<>])=(?![=>])/;

export const wordPattern = (name: string): RegExp => new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`);

export async function callablesIn(files: Files): Promise<Callable[]> {
  const found: Callable[] = [];
  for (const [path, lines] of files) {
    const structure = await (await parserFor(path))?.parse(lines.join("\n"), path);
    const callables = structure?.definitions.filter(({ kind }) => kind === "function" || kind === "method") ?? [];
    found.push(...callables.map((definition) => ({ ...definition, path })));
  }
  return found;
}

/** Puts a parameter after the last that is required. */
function withParameter(text: string, from: number, parameter: string): string | undefined {
  const open = text.indexOf("(", from);
  if (open < 0 || text.slice(from, open).includes("\n")) return undefined;
  let [depth, start] = [0, open + 1];
  for (const { 0: mark, index } of text.slice(start).matchAll(/[=-]>|[()[\]{}<>,]/g)) {
    const at = open + 1 + index;
    if (depth === 0 && (mark === "," || mark === ")")) {
      const item = text.slice(start, at);
      if (OPTIONAL.test(item.replace(/\[.*\]/s, "")) || item.trim() === "") {
        return `${text.slice(0, start)}${parameter}${item.trim() || item.includes("\n") ? ", " : ""}${text.slice(start)}`;
      }
      if (mark === ")") return `${text.slice(0, at)}, ${parameter}${text.slice(at)}`;
      start = at + 1;
    } else if (mark.length === 1 && mark !== ",") depth += "([{<".includes(mark) ? 1 : -1;
  }
  return undefined;
}

function mutate(kind: MutationKind, language: Language, callable: Callable, file: string[]): Mutation | undefined {
  const { name, path, start_line, name_line, end_line } = callable;
  if (kind === "delete")
    return { kind, name, path, first: start_line, lines: file.slice(start_line - 1, end_line).map(() => "") };
  const text = file.slice(name_line - 1, end_line).join("\n");
  const at = text.search(wordPattern(name));
  const end = at + name.length;
  const edited =
    kind === "rename"
      ? `${text.slice(0, end)}Renamed${text.slice(end)}`
      : withParameter(text, end, NEW_PARAMETER[language]);
  return at < 0 || edited === undefined ? undefined : { kind, name, path, first: name_line, lines: edited.split("\n") };
}

/** Every mutation of a kind that might break something, in an order that is random and always the same. */
export function mutationsOf(kind: MutationKind, language: Language, files: Files, callables: Callable[]): Mutation[] {
  const counts = new Map<string, number>();
  for (const word of [...files.values()]
    .flat()
    .join("\n")
    .match(/[\w$]+/g) ?? [])
    counts.set(word, (counts.get(word) ?? 0) + 1);
  // A constructor cannot be renamed, and the language itself calls the likes of `__eq__`.
  const isSpecial = ({ name, qualified_name }: Callable): boolean =>
    /^(?:__\w+__|constructor)$/.test(name) || qualified_name.endsWith(`${name}.${name}`);
  const isWanted = (each: Callable): boolean =>
    isSpecial(each) ? kind === "parameter" && !/^__(?!init__)/.test(each.name) : (counts.get(each.name) ?? 0) > 1;
  const isOverloaded = ({ path, name }: Callable): boolean =>
    new RegExp(String.raw`@(?:\w+\.)?overload\s+def ${name}\(`).test(files.get(path)?.join("\n") ?? "");
  return callables
    .filter((each) => language !== "python" || !isOverloaded(each))
    .filter((each) => isWanted(each) && /^[\w$]+$/.test(each.name))
    .map((callable) => ({ callable, order: sha256Hex(`${kind} ${callable.path} ${callable.name_line}`) }))
    .sort((a, b) => a.order.localeCompare(b.order))
    .flatMap(({ callable }) => mutate(kind, language, callable, files.get(callable.path) ?? []) ?? []);
}

export function applied(file: string[], mutations: Mutation[]): string {
  const lines = [...file];
  for (const mutation of mutations) lines.splice(mutation.first - 1, mutation.lines.length, ...mutation.lines);
  return lines.join("\n");
}
