/** Puts measured candidates in order. */
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import { type Measures, scoreOf, type Weights } from "./signals.ts";

/** As much of a candidate as its rank depends on. */
export interface Rankable {
  file: { path: string };
  span: { start_line: number };
  shared: Measures;
  measures: Measures;
}

export type Ranked<Item> = Item & {
  score: number;
  /** The measures that come of the other candidates. */
  among: Measures;
};

/** Ties go by place, so that the order does not depend on when files were uploaded. */
export function bestFirst(a: Ranked<Rankable>, b: Ranked<Rankable>): number {
  return b.score - a.score || comparePaths(a.file.path, b.file.path) || a.span.start_line - b.span.start_line;
}

export function rank<Item extends Rankable>(candidates: Item[], weights: Weights): Ranked<Item>[] {
  const ranked = [...groupBy(candidates, ({ file }) => file).values()].flatMap((own) => {
    const ofFile = scoreOf(own[0]?.shared ?? {}, weights);
    const hits = own.map(
      (each): Ranked<Item> => ({ ...each, among: {}, score: ofFile + scoreOf(each.measures, weights) }),
    );
    const best = hits.sort(bestFirst)[0]?.score ?? 0;
    const other_hits = Math.log(hits.reduce((odds, { score }) => odds + Math.exp(score - best), 0));
    for (const [earlier, hit] of hits.entries()) {
      hit.among = { other_hits, same_file: Math.sqrt(earlier) * (1 - (hit.measures.name_fit ?? 0)) };
      hit.score += scoreOf(hit.among, weights);
    }
    return hits;
  });
  return ranked.sort(bestFirst);
}

export const measuresOf = ({ shared, measures, among }: Ranked<Rankable>): Measures => ({
  ...measures,
  ...shared,
  ...among,
});
