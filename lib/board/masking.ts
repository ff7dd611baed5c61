import { maskSecrets } from "../code/secrets/mask.ts";

/** The names under which people's own words reach the board, as arguments or inside imported entries. */
const TEXT_FIELDS = new Set(
  "title context content text note ask answer summary commit_msg tags link org depends_on".split(" "),
);

/** A copy in which the secrets of every such field, at any depth, are masked, and how many there were. */
export function maskTexts<Value>(sent: Value): { value: Value; masked: number } {
  let masked = 0;
  function copy(value: unknown, isText: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => copy(item, isText));
    if (typeof value === "object" && value !== null) {
      const fields = Object.entries(value).map(([name, field]) => [name, copy(field, isText || TEXT_FIELDS.has(name))]);
      return Object.fromEntries(fields);
    }
    if (typeof value !== "string" || !isText) return value;
    const result = maskSecrets(value);
    masked += result.masked;
    return result.text;
  }
  return { value: copy(sent, false) as Value, masked };
}
