import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Place, Question } from "./score.ts";

export interface LabelledRepository {
  name: string;
  /** The folder of its source, which is all that the published figures index. Answers start at the repository's root. */
  root: string;
  questions: Question[];
  /** The best peer's NDCG@10, as its authors published it. */
  published?: number;
}

interface Annotation {
  query: string;
  relevant: (string | Place)[];
  secondary?: (string | Place)[];
}

/** Reads a folder with `repos.json`, `published.json` and `annotations/<name>.json`. */
export function readLabels(folder: string): LabelledRepository[] {
  const read = <Content>(path: string): Content => JSON.parse(readFileSync(join(folder, path), "utf8")) as Content;
  const published = read<Record<string, { semble: number }>>("published.json");
  return read<{ name: string; benchmark_root?: string | null }[]>("repos.json").map(({ name, benchmark_root }) => {
    const root = benchmark_root ?? "";
    const questions = read<Annotation[]>(`annotations/${name}.json`).map(({ query, relevant, secondary = [] }) => ({
      query,
      answers: [...relevant, ...secondary].map((target) => (typeof target === "string" ? { path: target } : target)),
    }));
    return { name, root, questions, published: published[name]?.semble };
  });
}
