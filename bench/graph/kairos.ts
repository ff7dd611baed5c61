import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Session } from "../../lib/client/session.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import { unwrap } from "../../lib/model/errors.ts";
import type { Predicate } from "../../lib/model/graph.ts";
import { show } from "../../lib/tools/code/show.ts";
import { trace } from "../../lib/tools/code/trace.ts";
import type { CallEdge } from "./score.ts";

/** Constructing a class counts as a call of the class, so a constructor counts only where it is named. */
const CONSTRUCTOR = /\.java .*\b(\w+)\.\1$|\.(?:constructor|__init__|__new__)$/;
/** In C# and C++ it cannot be named. */
const NAMED_AFTER_TYPE = /\.(?:cs|cc|cpp|h) .*\b(\w+)\.\1$/;
const NO_DEFINITIONS = ["part", "lines", "test"];

export interface KairosEdges {
  calls: CallEdge[];
  dispatches: CallEdge[];
  references: CallEdge[];
}

/** Ingests the repository, then asks `kairos_trace` for the users of each definition. */
export async function kairosEdges(root: string, paths: string[], predicates: Predicate[]): Promise<KairosEdges> {
  const session = new Session({ cwd: root, env: { KAIROS_SYNC: "0" } });
  unwrap(await session.call(ingest));
  const send = session.sender(await session.workspace());
  const found: KairosEdges = { calls: [], dispatches: [], references: [] };

  const lineOf = (path: string, line: number): string =>
    readFileSync(join(root, path), "utf8").split("\n")[line - 1] ?? "";

  async function definitionsIn(path: string, cursor?: string): Promise<string[]> {
    const page = await send(show, { artifact_id: path, cursor });
    const ids = (page.spans ?? [])
      .filter(({ span_kind }) => !NO_DEFINITIONS.includes(span_kind))
      .map((span) => span.span_id);
    return page.cursor ? [...ids, ...(await definitionsIn(path, page.cursor))] : ids;
  }

  async function addUsers(term: string, cursor?: string): Promise<void> {
    const page = await send(trace, { term, depth: 1, direction: "in", predicates, limit: 1000, cursor });
    // The embedded database frees its statements only when the event loop turns.
    await setImmediate();
    const nodes = new Map(page.nodes.map((node) => [node.id, node]));
    for (const { subject_id, predicate, object_id, line, confidence, rule } of page.edges) {
      const [subject, object] = [nodes.get(subject_id), nodes.get(object_id)];
      if (!subject || !object) continue;
      const { source_path: path, start_line, end_line } = object.provenance;
      const name = object.label.split(/\.| > /).at(-1) ?? "";
      if (object.kind === "method" && NAMED_AFTER_TYPE.test(`${path} ${object.label}`)) continue;
      const isConstructor = object.kind === "method" && CONSTRUCTOR.test(`${path} ${object.label}`);
      if (isConstructor && !lineOf(subject.provenance.source_path, line).includes(`.${name}(`)) continue;
      const list = predicate === "references" ? found.references : rule === "dispatch" ? found.dispatches : found.calls;
      list.push({
        path: subject.provenance.source_path,
        line,
        target: { path, start_line, end_line, name },
        resolved: confidence === "resolved",
      });
    }
    if (page.cursor) await addUsers(term, page.cursor);
  }

  for (const path of paths) for (const id of await definitionsIn(path)) await addUsers(id);
  return found;
}
