/** How a file's definitions and uses are packed into its row of `graph_files`. */
import type { GraphDefinition, UseFilter } from "../../model/graph.ts";
import { spanId } from "../../model/ids.ts";
import { type Arguments, USE_PREDICATES, type Use } from "../../model/references.ts";
import type { DefinitionKind } from "../../model/structure.ts";
import type { UploadedSpan } from "../../model/upload.ts";

const NUMBERS_PER_USE = 4;

/** A target, with the arguments of a call where they are known. */
type Target = string | [target: string, passed: Arguments];

/** Each distinct target once, then four small numbers a use. Users and lines are steps from the use before. */
type PackedUses = [targets: Target[], numbers: number[]];

export function packUses(uses: Use[]): PackedUses {
  const indexes = new Map<string, number>();
  const targets: Target[] = [];
  const numbers: number[] = [];
  let lastUser = 0;
  let lastLine = 0;
  for (const [user, predicate, target, line, passed] of uses) {
    const key = passed === undefined ? target : `${target}\n${JSON.stringify(passed)}`;
    const index = indexes.get(key) ?? targets.push(passed === undefined ? target : [target, passed]) - 1;
    indexes.set(key, index);
    numbers.push(user - lastUser, USE_PREDICATES.indexOf(predicate), index, line - lastLine);
    lastUser = user;
    lastLine = line;
  }
  return [targets, numbers];
}

export function unpackUses(packed: string, { word = "", predicates }: UseFilter = {}): Use[] {
  // Most files that are searched for a word lack it. JSON may have escaped an odd one.
  if (/^[\w#$]+$/.test(word) && !packed.includes(word)) return [];
  const [targets, numbers] = JSON.parse(packed) as PackedUses;
  const wanted = targets.map((target) => (typeof target === "string" ? target : target[0]).includes(word));
  const uses: Use[] = [];
  let user = 0;
  let line = 0;
  for (let at = 0; at < numbers.length; at += NUMBERS_PER_USE) {
    user += numbers[at] ?? 0;
    line += numbers[at + 3] ?? 0;
    const index = numbers[at + 2] ?? 0;
    const predicate = USE_PREDICATES[numbers[at + 1] ?? 0] ?? "references";
    if (!wanted[index] || (predicates && !predicates.includes(predicate))) continue;
    const target = targets[index] ?? "";
    uses.push(
      typeof target === "string" ? [user, predicate, target, line] : [user, predicate, target[0], line, target[1]],
    );
  }
  return uses;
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
