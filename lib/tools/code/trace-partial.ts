import { LRUCache } from "lru-cache";
import { wholeOf } from "../../code/search/tokenizer.ts";
import { clip, plural } from "../../model/text.ts";
import type { FileList, ListedFile } from "../../model/view.ts";
import type { Context } from "../context.ts";

const MAX_FILES_NAMED = 3;
/** An agent asks after the same few names again. */
const REMEMBERED_NAMES = 200;

interface PartialFiles {
  files: ListedFile[];
  pathsByName: LRUCache<string, string[]>;
}

const known = new WeakMap<FileList, PartialFiles>();

/** The code that was parsed only in part and has the name as a word. A round trip, only where there is such code. */
async function partialFilesWith(name: string, { services, ref }: Context): Promise<string[]> {
  const all = await services.code.files(ref);
  const partial = known.get(all) ?? {
    files: [...all.values()].filter(({ kind, parse_status }) => kind === "code" && parse_status === "partial"),
    pathsByName: new LRUCache({ max: REMEMBERED_NAMES }),
  };
  known.set(all, partial);
  const token = wholeOf(name);
  if (partial.files.length === 0 || token === "") return [];
  const remembered = partial.pathsByName.get(name);
  if (remembered) return remembered;
  const [postings] = await services.search.postings(ref, [{ type: "tokens", tokens: [token] }]);
  const paths = partial.files.flatMap(({ version, path }) => (postings?.has(version) ? path : [])).sort();
  partial.pathsByName.set(name, paths);
  return paths;
}

/** Says which files may define or use a name without the graph knowing, if any do. */
export async function partialFilesNote(name: string, context: Context): Promise<string | undefined> {
  const paths = await partialFilesWith(name, context);
  if (paths.length === 0) return undefined;
  const named = paths.slice(0, MAX_FILES_NAMED).map((path) => clip(path, 200));
  const more = paths.length > MAX_FILES_NAMED ? ", …" : "";
  return (
    `"${clip(name, 100)}" occurs in ${plural(paths.length, "file")} parsed only in part (${named.join(", ")}${more}), ` +
    "so a definition or use there may be missing. kairos_grep finds every line."
  );
}
