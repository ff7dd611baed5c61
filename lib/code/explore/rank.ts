import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import type { View } from "../../model/view.ts";
import type { SearchFilter, SearchStores } from "../search/evidence.ts";
import type { Candidate } from "./candidate.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";
import { chooseFiles } from "./files.ts";
import { measureCandidates } from "./measures.ts";
import { pointersOf } from "./places.ts";
import type { Report } from "./report.ts";
import { shortlist } from "./shortlist.ts";
import { scoreOf, type Weights } from "./signals.ts";

/** What each better hit in its file takes from a score, so that one large file does not fill the reply. */
const SAME_FILE_SETBACK = 0.1;
/** How much of what its file's other candidates add to the file's likelihood a hit gains. */
const FILE_SUPPORT = 0.5;

export type Scored<Item> = Item & { score: number };

/** The definitions that may answer a report, each with its measures, in two round trips. */
export async function findCandidates(
  stores: SearchStores,
  view: View,
  report: Report,
  filter: SearchFilter,
): Promise<{ candidates: Candidate[]; evidence: Evidence }> {
  const evidence = await gatherEvidence(stores, view, report, filter);
  const pointers = pointersOf(report, evidence);
  const files = chooseFiles(evidence, report, pointers);
  const passages = await stores.search.passages(shortlist(evidence, report, files, pointers));
  const read = passages.filter((passage) => passage !== undefined);
  return { candidates: measureCandidates(read, files, pointers, evidence, report), evidence };
}

type Rankable = Pick<Candidate, "measures"> & { span: { path: string; start_line: number } };

/** Ties go by place, so that the order does not depend on when files were uploaded. */
function bestFirst(a: Scored<Rankable>, b: Scored<Rankable>): number {
  return b.score - a.score || comparePaths(a.span.path, b.span.path) || a.span.start_line - b.span.start_line;
}

export function rank<Item extends Rankable>(candidates: Item[], weights?: Weights): Scored<Item>[] {
  const scored = candidates.map((each) => ({ ...each, score: scoreOf(each.measures, weights) })).sort(bestFirst);
  for (const inFile of groupBy(scored, ({ span }) => span.path).values()) {
    const best = inFile[0]?.score ?? 0;
    const support = Math.log(inFile.reduce((odds, { score }) => odds + Math.exp(score - best), 0));
    for (const [earlier, hit] of inFile.entries()) hit.score += FILE_SUPPORT * support - SAME_FILE_SETBACK * earlier;
  }
  return scored.sort(bestFirst);
}
