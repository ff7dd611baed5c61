/** JSON writes `café` as `caf\u00e9`, and `one\ntwo` with no break that a tokenizer could see. */

/** In other files a backslash may be a path's, a namespace's or TeX's. */
const WITH_JSON_ESCAPES = /\.(json[c5l]?|ndjson|geojson|arb|webmanifest|properties)$/i;

/** Some text of a file as a person would type it. */
export function asMeant(path: string, text: string): string {
  if (!text.includes("\\") || !WITH_JSON_ESCAPES.test(path)) return text;
  return text.replace(/\\(?:u([0-9a-fA-F]{4})|[\\bfnrt])/g, (_escape, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : " ",
  );
}
