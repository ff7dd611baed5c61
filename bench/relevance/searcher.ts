import { setImmediate } from "node:timers/promises";
import { search } from "../../lib/tools/code/search.ts";
import { openProject } from "./project.ts";
import { type Place, RANKS } from "./score.ts";

export type Searcher = (query: string) => Promise<Place[]>;

/** Brings a database file up to date with a folder, which it only reads, and gives `kairos_search` on it. */
export async function openSearcher(folder: string, databaseFile: string): Promise<Searcher> {
  const { index, send } = await openProject(folder, databaseFile);
  await index();
  return async (query) => {
    // The embedded database frees its statements only when the event loop turns.
    await setImmediate();
    const { hits } = await send(search, { query, limit: RANKS });
    return hits.map(({ provenance }) => ({ ...provenance, path: provenance.source_path }));
  };
}
