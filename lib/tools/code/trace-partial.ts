import { versionOf } from "../../code/rank/entries.ts";
import { allOf, anyOf, exactly, factToken } from "../../code/rank/matches.ts";
import { readSamples } from "../../code/rank/samples.ts";
import { wholeOf } from "../../code/rank/tokenizer.ts";
import { clip, plural } from "../../model/text.ts";
import type { Context } from "../context.ts";

const MAX_FILES_NAMED = 3;
const MAX_FILES_COUNTED = 200;
/** The index does not know how a very large file was parsed. */
const MAY_BE_PARTIAL = anyOf([factToken("parsed", "partial"), factToken("parsed")].map(exactly));

/** The code that was parsed only in part and has the name as a word. No round trip where nothing was. */
async function partialFilesWith(name: string, { services, ref }: Context): Promise<string[]> {
  const token = wholeOf(name);
  if (token === "" || (await services.code.totals(ref)).partial === 0) return [];
  const match = allOf([exactly(token), MAY_BE_PARTIAL]);
  const [sample] = await readSamples(services, ref, [{ match, limit: MAX_FILES_COUNTED }]);
  const files = await services.code.filesOf(ref, sample?.entries.map(versionOf) ?? []);
  const partial = [...files.values()].filter(({ kind, parse_status }) => kind === "code" && parse_status === "partial");
  return partial.map(({ path }) => path).sort();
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
