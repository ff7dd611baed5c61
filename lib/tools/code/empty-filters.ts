/** Tells a caller when its `path` or `language` leaves no file to look in, and what would. */
import { distance } from "fastest-levenshtein";
import { pathFilter } from "../../model/globs.ts";
import { clip } from "../../model/text.ts";
import type { ListedFile } from "../../model/view.ts";

const MAX_SUGGESTIONS = 3;

const matcherOf = (glob: string): ((path: string) => boolean) => pathFilter([{ kind: "glob", id: glob }]);

/** Why no file passes these filters, if none does. `path` is from the project's root. */
export function whyNoFiles(files: ListedFile[], path?: string, language?: string): string | undefined {
  const hasPath = path ? matcherOf(path) : () => true;
  const within = files.filter((file) => hasPath(file.path));
  if (path && within.length === 0) {
    const suggestions = suggestPaths(
      files.map((file) => file.path),
      path,
    );
    const advice = suggestions.length > 0 ? `Did you mean ${suggestions.join(", ")}?` : "kairos_show lists a folder.";
    return `No file matches the path "${clip(path, 200)}", which starts at the project's root. ${advice}`;
  }
  const known = new Set(within.filter((file) => file.parse_status !== "skipped").map((file) => file.language));
  if (!language || known.has(language)) return undefined;
  return `No file is in "${language}". The languages ${path ? "at that path" : "here"}: ${[...known].sort().join(", ")}.`;
}

/** The same glob at any depth, or else the files and folders that end most like it. */
function suggestPaths(paths: string[], typed: string): string[] {
  if (/[*?{]/.test(typed)) {
    const anywhere = `**/${typed}`;
    return !typed.includes("**/") && paths.some(matcherOf(anywhere)) ? [anywhere] : [];
  }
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
