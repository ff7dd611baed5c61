import { writeFiles } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

/** A hive whose branch `topic` turns `before` into `before` with `edits`. An edit `[old, new]` replaces some text. */
export async function hiveWithEdits(before, edits) {
  const hive = await hiveWith(before);
  const texts = Object.entries(edits).map(([path, edit]) => {
    if (Array.isArray(edit) && !before[path].includes(edit[0])) throw new Error(`${path} lacks ${edit[0]}`);
    return [path, Array.isArray(edit) ? before[path].replace(...edit) : edit];
  });
  writeFiles(hive.root, Object.fromEntries(texts));
  await hive.ingest(hive.root, { ref: "topic" });
  return hive;
}

export async function changesOf(before, edits, args = {}) {
  return (await hiveWithEdits(before, edits)).ok("kairos_changes", { ref: "topic", base: "main", ...args });
}
