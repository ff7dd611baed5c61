/**
 * `--clones DIR` holds a clone of each repository, under its name. Then any of:
 *   --cooperbench DATASET   `conflict` against git
 *   --breaks NAME…          `breaks` against the compiler, on subjects of bench/changes/subjects.ts
 *   --replay NAME:LANGUAGE  the hook on real commits
 *   --hook DIR, --refs DIR  speed, in an ingested clone of the Python standard library
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Language, SUBJECTS } from "../changes/subjects.ts";
import { measureBreaks } from "./breaks.ts";
import { measureConflicts } from "./conflicts.ts";
import { measureReplay } from "./replay.ts";
import { measureHook, measureRefs } from "./speed.ts";
import { Tally } from "./tally.ts";

const { values } = parseArgs({
  options: {
    clones: { type: "string", default: ".cache/clones" },
    cooperbench: { type: "string" },
    breaks: { type: "string", multiple: true },
    count: { type: "string", default: "15" },
    replay: { type: "string" },
    hook: { type: "string" },
    refs: { type: "string" },
  },
});

if (values.cooperbench) console.log("conflict", await measureConflicts(values.cooperbench, values.clones));
if (values.breaks) {
  const all = new Tally();
  for (const subject of SUBJECTS.filter(({ name }) => values.breaks?.includes(name))) {
    const own = new Tally();
    await measureBreaks(subject, join(values.clones, subject.name), Number(values.count), [own, all]);
    console.log(subject.name, JSON.stringify(own.figures()));
  }
  console.log("breaks", all.figures());
}
if (values.replay) {
  const [name = "", language] = values.replay.split(":");
  console.log(name, await measureReplay(join(values.clones, name), language as Language));
}
if (values.hook) await measureHook(values.hook);
if (values.refs) await measureRefs(values.refs);
