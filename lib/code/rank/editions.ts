/** Knows the translations and the older versions of a document by their paths. */
import type { ListedFile } from "../../model/view.ts";

type File = Pick<ListedFile, "path" | "kind">;

const LANGUAGES = "ar az bn cs da de el en es fa fi fr he hi hu id it ja ko nl pl pt ro ru sv th tr uk ur vi zh";
const LANGUAGE = `(?:${LANGUAGES.replaceAll(" ", "|")})(?:[-_][A-Za-z]{2,4})?`;
const VERSION = String.raw`(?:v|version-)?\d+(?:\.[\dx]+)*`;
/** `docs/pt-BR/`, `versioned_docs/version-2.x/`, `i18n/ja/some-plugin/current/`, or the `zh` of `README.zh.md`. */
const EDITION = new RegExp(
  String.raw`(?<=^|/)(?:i18n/[^/]+/[^/]+/current|${LANGUAGE}|${VERSION})/|(?:[._-]|(?<=^|/))${LANGUAGE}(?=\.\w+$)`,
  "g",
);
const DOCS_FOLDER = /(?<=^|\/)(?:versioned_)?docs\//g;

const withoutEdition = (path: string): string => path.replace(EDITION, "").replace(DOCS_FOLDER, "");

export function areEditions(a: File, b: File): boolean {
  const hasEdition = [a, b].some(({ path }) => path.match(EDITION));
  return a.kind !== "code" && hasEdition && withoutEdition(a.path) === withoutEdition(b.path);
}

/** Code has its names in English, so of the editions that match alike, that is the one to show. */
export function isOtherEdition({ path, kind }: File): boolean {
  return kind !== "code" && (path.match(EDITION) ?? []).some((edition) => !/^[._-]?en\b/.test(edition));
}
