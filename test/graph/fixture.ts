import { expect } from "vitest";
import { hiveWith, openHive } from "../support/hive.ts";

/** The files of an indented text in which each starts with a line `//- path`. */
export function filesOf(fixture) {
  const indent = /^ *(?=\/\/- )/m.exec(fixture)[0];
  const [, ...parts] = fixture.replaceAll(`\n${indent}`, "\n").split(/\n\/\/- (.+)\n/);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 ? [] : [[part, `${parts[index + 1]}\n`]])));
}

/** One sorted line for each edge: `a.ts:3 main calls b.ts helper (import)`. */
export function edgeLines({ nodes, edges }) {
  const describe = (id, line = "") => {
    const { kind, label, provenance } = nodes.find((node) => node.id === id);
    return `${provenance.source_path}${line}${kind === "file" ? "" : ` ${label}`}`;
  };
  return edges
    .map(({ subject_id, predicate, object_id, confidence, rule, line }) => {
      const how = confidence === "resolved" ? rule : `${rule}, by name`;
      return `${describe(subject_id, `:${line}`)} ${predicate} ${describe(object_id)} (${how})`;
    })
    .sort();
}

/** Ingests the fixture, and gives the edges of a complete trace; of depth 1 unless the arguments say otherwise. */
export async function edgesOf(fixture, args) {
  const hive = await hiveWith(filesOf(fixture));
  const result = await hive.ok("kairos_trace", { depth: 1, ...args });
  if (result.truncated) throw new Error(`The trace is not complete: ${result.warnings}`);
  const remote = await openHive({ database: hive.db, isLocal: false });
  const overNetwork = await remote.ok("kairos_trace", { depth: 1, ...args });
  expect(edgeLines(overNetwork), "the edges over a network").toEqual(edgeLines(result));
  return edgeLines(result);
}
