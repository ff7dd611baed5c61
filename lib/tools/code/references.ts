import * as z from "zod";
import { CodeGraph } from "../../code/graph/code-graph.ts";
import { findDefinitions } from "../../code/graph/questions.ts";
import { splitPathAndName } from "../../code/graph/terms.ts";
import { compile } from "../../code/grep/matcher.ts";
import { findReferences, type Reference } from "../../code/references/references.ts";
import { moduleName, Target } from "../../code/references/target.ts";
import { READERS } from "../../model/access.ts";
import type { Ref } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import { FORMATS } from "../../model/formats.ts";
import { isArtifactId, isSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip, oneLine, plural } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { linesIn, noSuchCode, projectPath } from "./find.ts";
import { LINE_ARGUMENTS, LinePage } from "./line-page.ts";
import { renderLines, renderTotal } from "./line-text.ts";

/** Enough for the caller to pick one, where a name has several definitions. */
const DEFINITIONS_NAMED = 5;

export const references = defineTool({
  name: "kairos_references",
  description:
    "Every line that uses a symbol, under any alias, and even if it is no longer defined. " +
    "Use it for a rename. Lines where the word means another thing are only counted.",
  toolset: "code",
  command: "references",
  aliases: ["refs"],
  roles: READERS,
  effect: "read",
  scope: "ref",
  acrossProjects: true,
  input: {
    term: z.string().trim().min(1).max(LIMITS.pathChars).describe("A name, qualified name, id or path"),
    resolved_only: z.boolean().optional(),
    ...LINE_ARGUMENTS,
  },
  positional: ["term"],

  async run({ term, limit, resolved_only = false, ...args }, context) {
    const page = new LinePage(context, args, [term, resolved_only]);
    context.warnIfStale("names");
    const target = await targetOf(term, page.refs, context);
    const found = await findReferences(context.services, page.refs, target, {
      ...page.scope,
      limit,
      resolvedOnly: resolved_only,
    });

    const fieldsOf = ({ kind, confidence }: Reference) => ({ kind, confidence });
    const listed = await page.rows(found.lines.slice(0, limit), fieldsOf);
    const following = found.lines[listed.length];
    const [ending, total] = await page.end(listed, {
      shown: { listed: listed.length, elsewhere: following?.elsewhereBefore ?? found.elsewhere },
      seen: { listed: found.seen, elsewhere: found.elsewhere },
      next: following ?? found.unread,
      isExhausted: found.unread === undefined,
      isPartial: !found.hasAllAliases,
      matcher: resolved_only ? undefined : await compile(target.word, { word: true }),
    });
    if (!found.hasAllAliases)
      context.leaveOut("Too many files rename it to read them all, so uses under other names may be missing.");
    if (!found.settled)
      context.warn("Too many files had to be read to resolve every line, so some are only `by_name`.");
    const isFromLibrary = ({ view, confidence }: Reference): boolean =>
      confidence === "resolved" && target.rootsIn(view).length === 0;
    if (found.lines.some(isFromLibrary)) {
      context.warn("An import from another project is resolved at that project's default ref, whatever is installed.");
    }
    return {
      references: listed,
      ...(resolved_only && { resolved_only }),
      word: target.word,
      ...definitionsOf(target, page.refs, context),
      elsewhere: total.elsewhere,
      ...ending,
    };
  },

  render(result) {
    const { references: listed, word, definitions, definition_count: count, elsewhere } = result;
    const isGuess = ({ confidence }: (typeof listed)[number]): boolean => confidence === "by_name";
    const rows = renderLines(listed, (line) => ` [${line.kind}${isGuess(line) ? "?" : ""}]`);
    const named = definitions.map(({ qualified_name, source_path }) => `${qualified_name} (${source_path})`);
    const notes = [
      renderTotal(result, listed.length, "line"),
      elsewhere > 0 && `${elsewhere} elsewhere mean another "${word}"`,
      listed.some(isGuess) && `? is by name only${result.truncated ? ", which `resolved_only` leaves out" : ""}`,
      result.resolved_only && "guesses and text are left out",
      count === 0 && `nothing defines "${word}"`,
      count > 1 && `for ${plural(count, "definition")}: ${named.join(", ")}${count > named.length ? ", …" : ""}`,
    ];
    return [...rows, oneLine(notes.filter(Boolean).join("; "))].join("\n");
  },
});

async function targetOf(term: string, refs: Ref[], context: Context): Promise<Target> {
  const { graph } = context.services;
  const path = projectPath(term, context);
  const lines = linesIn(term, context);
  const found = await Promise.all(
    refs.map((ref) => findDefinitions(new CodeGraph(graph, ref), [term], { path, lines })),
  );
  const roots = found.map(({ result: [first] }) => first?.nodes ?? []);
  if (roots.some(({ length }) => length > 0)) return new Target(term, roots);
  if (isSpanId(term) || isArtifactId(term)) throw context.isAcrossProjects ? noSuchId(term) : noSuchCode(term, context);
  if (lines)
    throw new HiveError("not_found", `No indexed file has the line "${clip(term, 200)}". Give a name instead.`);
  if (term.includes("\n")) throw new HiveError("invalid", "term is one name. It cannot have a line break.");

  const [, lostName] = splitPathAndName(path) ?? [];
  if (lostName) return new Target(lostName, []);
  // What is left of a file that has gone is the name by which it was imported.
  const isPath = path.includes("/") || (await hasCodeOfItsKind(path, refs, context));
  return new Target((isPath && moduleName(path)) || term, []);
}

/** `cart.py` is a file where there is Python, and `json.load` is not. */
async function hasCodeOfItsKind(path: string, refs: Ref[], { services }: Context): Promise<boolean> {
  const pattern = `*${/\.\w+$/.exec(path)?.[0]}`;
  const formats = FORMATS.filter(({ kind, files }) => kind === "code" && files.split(" ").includes(pattern));
  const totals = await Promise.all(refs.map((ref) => services.code.totals(ref)));
  return totals.some(({ languages }) => formats.some(({ language }) => language in languages));
}

function noSuchId(id: string): HiveError {
  return new HiveError("not_found", `"${clip(id, 100)}" is no definition or file on any project's default ref.`);
}

/** What the term was taken to mean. Overloads count once. */
function definitionsOf(target: Target, refs: Ref[], context: Context) {
  const all = refs.flatMap((ref, view) =>
    target.rootsIn(view).map((root) => ({
      ...(context.isAcrossProjects && { project: context.projectOf(ref) }),
      qualified_name: clip(root.label, LIMITS.nameChars),
      source_path: root.file.path,
      line: root.line,
    })),
  );
  const keyOf = ({ project, source_path, qualified_name }: (typeof all)[number]): string =>
    [project, source_path, qualified_name].join("\n");
  const distinct = [...new Map(all.map((each) => [keyOf(each), each])).values()];
  return { definitions: distinct.slice(0, DEFINITIONS_NAMED), definition_count: distinct.length };
}
