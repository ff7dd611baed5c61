import { definitionExpression } from "../../../model/expressions.ts";
import { FILE_LEVEL, MAX_USES, type Use } from "../../../model/references.ts";
import type { Definition, DefinitionKind } from "../../../model/structure.ts";
import { lastAtOrBefore, Source } from "../code/source.ts";
import { withinLimits } from "../documents/limits.ts";
import type { Parser } from "../parser.ts";

/** No one grammar reads the dialects that people write, but all start a definition alike. So this reads only that. */

/** A longer file is a dump of data. */
const MAX_CHARACTERS = 4_000_000;

const PART = String.raw`(?:[\p{L}_][\p{L}\p{N}_$]{0,127}|"[^"\n]{1,128}"|\x60[^\x60\n]{1,128}\x60|\[[^\]\n]{1,128}\])`;
const NAME = String.raw`(?<name>${PART}(?:\.${PART}){0,2})`;
const MODIFIERS = [
  String.raw`or\s+(?:replace|alter)|definer\s*=\s*\S{1,100}|algorithm\s*=\s*\w+|sql\s+security\s+\w+`,
  "temp|temporary|global|local|unlogged|unique|materialized|recursive|virtual|foreign|external|transient|secure",
  "constraint|(?:non)?clustered|fulltext|(?:non)?editionable|force",
];
const MODIFIER = `(?:${MODIFIERS.join("|")})`;

const KINDS: Record<string, DefinitionKind> = {
  table: "table",
  view: "table",
  type: "type",
  domain: "type",
  function: "function",
  aggregate: "function",
  procedure: "function",
  proc: "function",
  trigger: "function",
  package: "module",
  schema: "module",
  index: "variable",
  sequence: "variable",
};

const CREATE = new RegExp(
  String.raw`\bcreate\s+(?:${MODIFIER}\s+){0,5}(?<sort>${Object.keys(KINDS).join("|")})\s+(?:(?:body|concurrently|if\s+not\s+exists)\s+){0,2}(?!on\s)${NAME}`,
  "dgiu",
);
const COLUMN = new RegExp(
  String.raw`\s*(?!(?:constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial)\b|(?:key|index)\s+(?:\S+\s*)?\(\D)${NAME}`,
  "diuy",
);
const BEFORE_TABLE = String.raw`from|join|references|into|update|on|table(?:\s+(?:only|if\s+exists))?`;
const BEFORE_ROUTINE = String.raw`call|exec|execute(?:\s+(?:function|procedure))?`;
const USE = new RegExp(
  String.raw`\b(?:(?:${BEFORE_TABLE})|(?<call>${BEFORE_ROUTINE}))\s+${NAME}|(?<![\w."])(?<called>\w{1,128})(?=\()`,
  "dgiu",
);
/** A backslash escapes in MySQL's strings and not in standard ones, such as 'C:\'. What follows it tells them apart. */
const COMMENT_OR_STRING =
  /--.*|^#.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|'[^'\\]*(?:\\(?:'(?![\s,;)])|[^']?)[^'\\]*)*'?|"[^"\n]*"/gm;
const STATEMENT_END = /;|^[ \t]*(?:go|\/)[ \t]*$/im;
/** A routine's body has statements of its own, and ends at its last `END` or closing `$$`. */
const ROUTINE_END = /^[\s\S]*(?:\bend\b(?! (?:if|loop|as)\b)|\$\w*\$(?<!delimiter \$\$))/i;

const partsOf = (name: string): string[] =>
  (name.match(new RegExp(PART, "gu")) ?? []).map((part) => part.replace(/^["`[]|["`\]]$/g, ""));

/** The text with its comments and strings blanked, and every offset as it was. */
function codeOf(text: string): string {
  return text.replace(COMMENT_OR_STRING, (found) => (found.startsWith('"') ? found : found.replace(/[^\n]/g, " ")));
}

/** The length of the statement that `code` starts with. It holds no later definition. */
function statementLength(code: string, isRoutine: boolean): number {
  const first = STATEMENT_END.exec(code)?.index ?? code.length;
  const opening = isRoutine ? /\$\w*\$|\b(?:begin|declare|is)\b/i.exec(code.slice(0, first)) : null;
  if (!opening) return code.slice(0, first + 1).trimEnd().length;
  const tag = opening[0];
  const closing = tag.startsWith("$") ? code.indexOf(tag, opening.index + tag.length) : -1;
  const bodyEnd = closing >= 0 ? closing : (ROUTINE_END.exec(code)?.[0].length ?? first);
  return closing >= 0 ? bodyEnd + statementLength(code.slice(bodyEnd), false) : bodyEnd;
}

/** The stretches between the commas of the brackets that open at or after `start`. */
function columnsOf(code: string, start: number, end: number): [start: number, end: number][] {
  const columns: [number, number][] = [];
  if (!/^\s*\(/.test(code.slice(start, end))) return columns;
  for (let at = start, depth = 0, first = start; at < end; at++) {
    if (code[at] === "(" && ++depth === 1) first = at + 1;
    const closes = code[at] === ")" && --depth === 0;
    if (closes || (code[at] === "," && depth === 1)) {
      columns.push([first, at]);
      first = at + 1;
    }
    if (closes) break;
  }
  return columns;
}

/** A `CREATE` statement, by its offsets and the index of its definition. */
interface Statement {
  start: number;
  nameStart: number;
  end: number;
  index: number;
}

function columnDefinitions(
  source: Source,
  table: Definition,
  parent: number,
  nameEnd: number,
  end: number,
): Definition[] {
  return columnsOf(source.text, nameEnd, end).flatMap(([first, last]): Definition[] => {
    COLUMN.lastIndex = first;
    const [start, after] = COLUMN.exec(source.text)?.indices?.groups?.name ?? [];
    if (start === undefined) return [];
    const name = partsOf(source.text.slice(start, after)).join(".");
    const line = source.lineAt(start);
    const place = { start_line: line, name_line: line, end_line: source.endLine({ start, end: last, line }) };
    return [{ kind: "property", name, qualified_name: `${table.qualified_name}.${name}`, parent, ...place }];
  });
}

/** The first of the `--` comments directly above a line that come after the line `taken`. */
function withComments(lines: string[], line: number, taken: number): number {
  let first = line;
  while (first - 1 > taken && /^\s*--/.test(lines[first - 2] ?? "")) first--;
  return first;
}

function readDefinitions(source: Source, lines: string[]): { definitions: Definition[]; statements: Statement[] } {
  const code = source.text;
  const definitions: Definition[] = [];
  const statements: Statement[] = [];
  const starts = [...code.matchAll(CREATE)];
  let taken = 0;
  for (const [position, { index: start, groups, indices }] of starts.entries()) {
    const kind = KINDS[groups?.sort?.toLowerCase() ?? ""] ?? "table";
    const [nameStart = 0, nameEnd = 0] = indices?.groups?.name ?? [];
    const parts = partsOf(code.slice(nameStart, nameEnd));
    const isRoutine = kind === "function" || kind === "module";
    const end = nameEnd + statementLength(code.slice(nameEnd, starts[position + 1]?.index), isRoutine);
    const line = source.lineAt(start);
    const definition: Definition = {
      kind,
      name: parts.at(-1) ?? "",
      qualified_name: parts.join("."),
      start_line: withComments(lines, line, taken),
      end_line: source.endLine({ start, end, line }),
      name_line: source.lineAt(nameStart),
    };
    taken = definition.end_line;
    const index = definitions.push(definition) - 1;
    statements.push({ start, nameStart, end, index });
    if (kind !== "table") continue;
    for (const column of columnDefinitions(source, definition, index, nameEnd, end)) definitions.push(column);
  }
  return { definitions, statements };
}

function readUses(source: Source, definitions: Definition[], statements: Statement[]): Use[] {
  const defined = new Map(statements.map(({ index }) => [definitions[index]?.name.toLowerCase(), index]));
  const uses = new Map<string, Use>();
  for (const { groups = {}, indices } of source.text.matchAll(USE)) {
    const [at = 0, after = 0] = indices?.groups?.name ?? indices?.groups?.called ?? [];
    const name = partsOf(source.text.slice(at, after)).at(-1) ?? "";
    const statement = statements[lastAtOrBefore(statements, at, ({ start }) => start)];
    const user = statement && at < statement.end ? statement : undefined;
    // In `ON a.id = b.id` the name is a column's.
    const isCondition = /^\s*[=<>!]/.test(source.text.slice(after, after + 20));
    if (isCondition || !/^[\p{L}_][\p{L}\p{N}_$]*$/u.test(name) || (user && at <= user.nameStart)) continue;
    const index = defined.get(name.toLowerCase());
    const target = index === undefined ? name : definitionExpression(index);
    const predicate = groups.call || groups.called ? "calls" : "references";
    const use: Use = [user?.index ?? FILE_LEVEL, predicate, target, source.lineAt(at)];
    uses.set(use.join(" "), use);
  }
  return [...uses.values()];
}

export const sql: Parser = {
  parse: (text) =>
    withinLimits(text, MAX_CHARACTERS, async () => {
      const source = new Source(codeOf(text));
      const { definitions, statements } = readDefinitions(source, text.split("\n"));
      const uses = readUses(source, definitions, statements);
      return {
        definitions,
        references: { family: "sql", lookups: ["globals"], quoting: "-- /* '", uses: uses.slice(0, MAX_USES) },
        diagnostics: uses.length > MAX_USES ? [`Only the first ${MAX_USES} references are traced.`] : [],
      };
    }),
};
