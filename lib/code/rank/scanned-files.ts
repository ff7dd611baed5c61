/** Reads files' word records, and keeps those of late, since inflating and scanning them is much of a search's time. */
import { LRUCache } from "lru-cache";
import type { CodeStore } from "../../model/code.ts";
import { groupBy } from "../../model/lists.ts";
import type { SearchStore } from "../../model/search.ts";
import type { ListedFile, View } from "../../model/view.ts";
import { pieceOf, versionOf } from "./entries.ts";
import { ScannedRecord } from "./word-record.ts";

/** An eighth of a Worker's memory. It holds the records of about 20 MB of source. */
const CACHED_BYTES = 16_000_000;
/** A larger file would push out many others. It may also be in pieces, which a rebuild of the index cuts anew. */
const LARGEST_CACHED_FILE_BYTES = 250_000;

export interface ScanStores {
  search: Pick<SearchStore, "records">;
  code: Pick<CodeStore, "filesOf">;
}

interface Wanted {
  view: View;
  entry: number;
}

interface ScannedFile {
  file: ListedFile;
  record: ScannedRecord;
}

const cached = new LRUCache<string, ScannedFile>({
  maxSize: CACHED_BYTES,
  sizeCalculation: ({ record }) => record.bytes,
});

/** A version's number means one file only within one database, which the stamp stands for. */
const keyOf = ({ view, entry }: Wanted): string => `${view.stamp} ${entry}`;

/** In the order asked, with a gap for a file that is gone. At most one round trip. */
export async function scanFiles({ search, code }: ScanStores, wanted: Wanted[]): Promise<(ScannedFile | undefined)[]> {
  const scanned = new Map(wanted.map((each) => [each, cached.get(keyOf(each))]));
  const missing = wanted.filter((each) => !scanned.get(each));
  const [records, ...lists] = await Promise.all([
    search.records(missing.map(({ entry }) => pieceOf(entry))),
    ...[...groupBy(missing, ({ view }) => view)].map(([view, own]) =>
      code.filesOf(
        view,
        own.map(({ entry }) => versionOf(entry)),
      ),
    ),
  ]);
  const listed = new Map(lists.flatMap((list) => [...list]));
  for (const [at, each] of missing.entries()) {
    const [file, bytes] = [listed.get(versionOf(each.entry)), records[at]];
    if (!file || !bytes) continue;
    const found = { file, record: new ScannedRecord(bytes) };
    scanned.set(each, found);
    if (file.size_bytes <= LARGEST_CACHED_FILE_BYTES) cached.set(keyOf(each), found);
  }
  return wanted.map((each) => scanned.get(each));
}
