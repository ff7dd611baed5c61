/** Tells a caller when its `path` or `language` leaves no file to look in, and what would. */
import { distance } from "fastest-levenshtein";
import type { CodeStore, FileFilter } from "../../model/code.ts";
import { clip } from "../../model/text.ts";
import type { ListedFile, View } from "../../model/view.ts";

const MAX_SUGGESTIONS = 3;
/** The files whose languages are named. */
const FILES_SAMPLED = 2000;
/** The paths, over all views, among which a mistyped one is looked for. */
const PATHS_COMPARED = 4000;

export const matching = (glob?: string): FileFilter => ({ bounds: glob ? [[{ kind: "glob", id: glob }]] : [] });

/** Why no file passes these filters, if none does. `path` is from the project's root. */
export async function whyNoFiles(
  code: CodeStore,
  views: View[],
  path?: string,
  language?: string,
): Promise<string | undefined> {
  const first = async (filter: FileFilter, limit: number): Promise<ListedFile[]> =>
    (await Promise.all(views.map((view) => code.listFiles(view, filter, { limit })))).flat();
  const hasAny = async (filter: FileFilter): Promise<boolean> =>
    (await Promise.all(views.map((view) => code.fileSet(view, filter)))).some(({ size }) => size > 0);
  if ((!path && !language) || (await hasAny({ ...matching(path), language }))) return undefined;

  const within = await first(matching(path), Math.ceil(FILES_SAMPLED / views.length));
  if (path && within.length === 0) {
    const anywhere = /[*?{]/.test(path) && !path.includes("**/") ? `**/${path}` : undefined;
    const suggestions =
      anywhere && (await hasAny(matching(anywhere)))
        ? [anywhere]
        : alikePlaces(await pathsNear(code, views, path), path);
    const advice = suggestions.length > 0 ? `Did you mean ${suggestions.join(", ")}?` : "kairos_show lists a folder.";
    return `No file matches the path "${clip(path, 200)}", which starts at the project's root. ${advice}`;
  }
  const totals = path ? [] : await Promise.all(views.map((view) => code.totals(view)));
  const known = new Set([
    ...within.filter((file) => file.parse_status !== "skipped").map((file) => file.language),
    ...totals.flatMap(({ languages }) => Object.keys(languages)),
  ]);
  return `No file is in "${language}". The languages ${path ? "at that path" : "here"}: ${[...known].sort().join(", ")}.`;
}

/** The files of that name, those around where the path would be, and the first of all. */
async function pathsNear(code: CodeStore, views: View[], typed: string): Promise<string[]> {
  const limit = Math.ceil(PATHS_COMPARED / views.length);
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  const lists = await Promise.all(
    views.flatMap((view) => [
      code.filesNamed(view, [typed.slice(folder.length)]),
      code.listFiles(view, {}, { from: typed.slice(0, folder.length + 2), limit }),
      code.listFiles(view, {}, { limit }),
    ]),
  );
  return lists.flat().map(({ path }) => path);
}

/** The files and folders that end most like what was typed. */
function alikePlaces(paths: string[], typed: string): string[] {
  const wanted = typed.toLowerCase();
  const depth = wanted.split("/").length;
  const apart = (place: string): number => {
    const lower = place.toLowerCase();
    const ending = lower.split("/").slice(-depth).join("/");
    // A path may also have been typed with folders above the root, or without its extension.
    if (ending === wanted || wanted.endsWith(`/${lower}`)) return 0;
    return ending.startsWith(`${wanted}.`) ? 1 : distance(ending, wanted);
  };
  const ranked = [...filesAndFolders(paths)]
    .map((place) => ({ place, apart: apart(place) }))
    .filter((each) => each.apart <= Math.max(1, wanted.length / 4))
    .sort((a, b) => a.apart - b.apart || a.place.length - b.place.length);
  return ranked
    .filter((each) => each.apart === ranked[0]?.apart)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ place }) => place);
}

function filesAndFolders(paths: string[]): Set<string> {
  const places = new Set<string>();
  for (const path of paths) {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) places.add(path.slice(0, end));
  }
  return places;
}
