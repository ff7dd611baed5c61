/** The code in other projects that uses what a library changes, through a package that the library publishes. */
import type { Comparison } from "../../code/changes/compare.ts";
import type { Impact } from "../../code/changes/impact.ts";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { confidenceOf } from "../../code/graph/nodes.ts";
import { findDefinitions } from "../../code/graph/questions.ts";
import { usersInProjects } from "../../code/references/users-in-projects.ts";
import type { Context } from "../context.ts";
import type { AffectedSymbol } from "./code-report.ts";

/** The changed definitions come first, then those that depend on them. */
const MAX_DEFINITIONS = 200;
const MAX_PROJECTS = 200;

export async function affectedElsewhere(
  context: Context,
  { definitions }: Comparison,
  { affected }: Impact,
): Promise<AffectedSymbol[]> {
  const { services, project } = context;
  // The ids of definitions survive edits, so they name the same things on the default ref.
  const depths = new Map([
    ...definitions.flatMap(({ before }) => (before ? [[before.span.id, 0] as const] : [])),
    ...affected
      .filter(({ node, isGuess }) => node.kind !== "file" && !isGuess)
      .map(({ node, depth }) => [node.id, depth] as const),
  ]);
  if (depths.size === 0) return [];
  const catalog = await context.allProjects();
  const defaults = catalog.projects.flatMap(({ key, id, default_ref }) =>
    catalog.refs.filter((ref) => ref.project === key && ref.name === default_ref).map((ref) => ({ ...ref, id })),
  );
  const library = defaults.find((ref) => ref.project === project.key);
  const others = defaults.filter((ref) => ref !== library);
  if (!library || others.length === 0) return [];

  const found = await findDefinitions(
    new CodeGraph(services.graph, library),
    [...depths.keys()].slice(0, MAX_DEFINITIONS),
  );
  const nodes = found.result.flatMap((roots) => roots.nodes);
  const { users, complete } = await usersInProjects(services.graph, library, nodes, others.slice(0, MAX_PROJECTS));
  if (!complete || others.length > MAX_PROJECTS || (users.length > 0 && depths.size > MAX_DEFINITIONS)) {
    context.warn("Other projects may use more of what is changed than was followed.");
  }
  if (users.length > 0) {
    context.warn(
      `Other projects are read at their default refs, against this one's "${library.name}". They may pin another version.`,
    );
  }
  const shown = users.map(
    ({ view, edge: { subject, object, line, rule } }): AffectedSymbol => ({
      project: view.id,
      qualified_name: subject.label,
      source_path: subject.file.path,
      line,
      span_id: subject.id,
      depth: (depths.get(object.id) ?? 0) + 1,
      via: object.label,
      confidence: confidenceOf(rule),
    }),
  );
  // Each user once, by its nearest use.
  const nearestLast = shown.sort((a, b) => b.depth - a.depth || b.line - a.line);
  return [...new Map(nearestLast.map((user) => [`${user.project} ${user.span_id}`, user])).values()].reverse();
}
