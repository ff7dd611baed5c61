/**
 * Parsers record a member of an unknown value only where it is called. So the text is searched for the members that an
 * edit took away, and a line that reads one with no use recorded is a guess.
 */
import { artifactId } from "../../model/ids.ts";
import { quotedPattern } from "../../model/quoting.ts";
import type { CodeGraph } from "../graph/code-graph.ts";
import type { File } from "../graph/nodes.ts";
import { fileWithId } from "../graph/roots.ts";
import { isConstructor, isMember } from "../graph/values.ts";
import { grep } from "../grep/grep.ts";
import { compile, escapeLiteral } from "../grep/matcher.ts";
import type { GrepStores } from "../grep/selection.ts";
import { type EditedCode, ROUND_TRIPS } from "./edit.ts";
import { causeOf, type Finding } from "./finding.ts";
import { problemByName, sees } from "./judge-names.ts";

const MAX_NAMES = 40;
const MAX_LINES = 500;

function readsMember(file: File, line: number, text: string, name: string): boolean {
  const { quotations = [], quoting } = file.stored.references;
  const isRecorded = file.usesSpelt(name).some(({ lines }) => lines.includes(line));
  const isQuoted = quotations.some(([first, last]) => first <= line && line <= last);
  const isDeclared =
    file.named(name).some((node) => node.line === line) || file.imports.some((each) => each.line === line);
  const member = new RegExp(`(?:(?<!\\.)\\.|->)${escapeLiteral(name)}(?![\\w$(])`);
  return !isRecorded && !isQuoted && !isDeclared && member.test(text.replace(quotedPattern(quoting), '""'));
}

/** `cut` names the members of which not every line was read. */
export async function findUnrecorded(
  stores: GrepStores,
  graph: CodeGraph,
  code: EditedCode,
): Promise<{ findings: Finding[]; cut: string[] }> {
  const gone = code.fates.filter(({ before, after }) => {
    const hasLostHolder = before.parent && before.parent.kind !== "file" && !code.successorOf(before.parent);
    return isMember(before) && !isConstructor(before) && after?.name !== before.name && !hasLostHolder;
  });
  const names = [...new Set(gone.map(({ before }) => before.name))];
  if (names.length === 0) return { findings: [], cut: [] };
  const patterns = names.slice(0, MAX_NAMES).map((name) => `[.>]${escapeLiteral(name)}(?:[^\\w(]|$)`);
  const question = { limit: MAX_LINES, count: false, codeFirst: true };
  const { lines, next } = await grep(stores, [graph.view], await compile(patterns, { regex: true }), question);

  const { result } = await graph.solve(ROUND_TRIPS, ({ loaded, evaluator }) =>
    lines.flatMap(({ path, line, text, file: { kind } }) => {
      const file = kind === "code" ? fileWithId(loaded, artifactId(path)) : undefined;
      return gone.flatMap((fate): Finding[] => {
        const { name, file: defining } = fate.before;
        if (!text.includes(name) || !file || file.family !== defining.family || !readsMember(file, line, text, name))
          return [];
        // An object from outside may have a field of any name, so a tie to the type is always asked for.
        const isRemote = !sees(file, fate.before) || evaluator.names.definers(name)?.some(isMember) !== false;
        return [{ ...problemByName(causeOf(fate), isRemote), name, file, line, user: file.nodeAround(line) }];
      });
    }),
  );
  return { findings: result, cut: next && !next.isLate ? names : names.slice(MAX_NAMES) };
}
