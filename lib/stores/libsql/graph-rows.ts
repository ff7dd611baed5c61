/** How a file's definitions and uses are packed into its row of `graph_files`. */
import type { GraphDefinition, UseFilter } from "../../model/graph.ts";
import { spanId } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import { type Arguments, USE_PREDICATES, type Use } from "../../model/references.ts";
import type { DefinitionKind } from "../../model/structure.ts";
import type { UploadedSpan } from "../../model/upload.ts";
import { json } from "./database.ts";

/**
 * One line of JSON for each predicate, target and list of arguments, so that the uses of one name are found by a text
 * search and no others are decoded. `places` has a user and a line for each use, as steps from the use before.
 */
type UseRow = [predicate: number, target: string, places: number[], passed?: Arguments];

export function packUses(uses: Use[]): string {
  const rows = groupBy(uses, ([, predicate, target, , passed]) => `${predicate} ${target}\n${passed}`);
  const lines = [...rows.values()].map((same) => {
    const places: number[] = [];
    let previous: Use = [0, "calls", "", 0];
    for (const use of same) {
      places.push(use[0] - previous[0], use[3] - previous[3]);
      previous = use;
    }
    const [, predicate, target, , passed] = previous;
    const row: UseRow = [USE_PREDICATES.indexOf(predicate), target, places];
    if (passed !== undefined) row.push(passed);
    return json(row);
  });
  return lines.join("\n");
}

/** In order of line. Asked for a word, it may give other uses too. */
export function unpackUses(packed: string, { word, predicates }: UseFilter = {}): Use[] {
  const marks = predicates?.map((predicate) => `[${USE_PREDICATES.indexOf(predicate)},"`);
  const lines = marks?.flatMap((mark) => linesWith(packed, mark)) ?? linesWith(packed, json(word ?? "[").slice(1, -1));
  const uses: Use[] = [];
  for (const [index, target, places, passed] of JSON.parse(`[${lines}]`) as UseRow[]) {
    const predicate = USE_PREDICATES[index] ?? "references";
    for (let at = 0, user = 0, line = 0; at < places.length; at += 2) {
      user += places[at] ?? 0;
      line += places[at + 1] ?? 0;
      uses.push(passed === undefined ? [user, predicate, target, line] : [user, predicate, target, line, passed]);
    }
  }
  return uses.sort((a, b) => a[3] - b[3]);
}

function linesWith(text: string, part: string): string[] {
  const lines: string[] = [];
  for (let at = text.indexOf(part); at >= 0 && at < text.length; ) {
    const next = text.indexOf("\n", at);
    const end = next < 0 ? text.length : next;
    lines.push(text.slice(text.lastIndexOf("\n", at) + 1, end));
    at = text.indexOf(part, end + 1);
  }
  return lines;
}

export type KeyedSpan = UploadedSpan & { key: string };

/** As a qualified name: the parent's, if there is a parent, and then the name. */
const USUAL_NAME = 0;

type DefinitionRow = [
  key: string,
  kind: string,
  name: string,
  qualified_name: string | typeof USUAL_NAME,
  parent: number | null,
  start_line: number,
  end_line: number,
  name_line: number,
  page?: number | null,
];

function usualName(name: string, parent?: { qualified_name: string }): string {
  return parent ? `${parent.qualified_name}.${name}` : name;
}

export function packOutline(definitions: KeyedSpan[]): DefinitionRow[] {
  return definitions.map(({ key, kind, name, qualified_name, parent, start_line, end_line, name_line, page }) => {
    const qualified = qualified_name === usualName(name, definitions[parent ?? -1]) ? USUAL_NAME : qualified_name;
    const row: DefinitionRow = [key, kind, name, qualified, parent ?? null, start_line, end_line, name_line];
    if (page !== undefined) row.push(page);
    return row;
  });
}

export function unpackOutline(artifact: string, packed: string): GraphDefinition[] {
  const definitions: GraphDefinition[] = [];
  for (const row of JSON.parse(packed) as DefinitionRow[]) {
    const [key, kind, name, qualified, parent, start_line, end_line, name_line, page = null] = row;
    definitions.push({
      id: spanId(artifact, key),
      kind: kind as DefinitionKind,
      name,
      qualified_name: qualified === USUAL_NAME ? usualName(name, definitions[parent ?? -1]) : qualified,
      parent,
      start_line,
      end_line,
      name_line,
      page,
    });
  }
  return definitions;
}
