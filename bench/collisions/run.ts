/**
 * npm run bench:collisions -- --clones DIR [--cooperbench DATASET] [--breaks] [--replay NAME] [--speed PYTHON_LIBRARY]
 * DIR holds a clone of each repository, under its name.
 */
import { parseArgs } from "node:util";
import { measureConflicts } from "./conflicts.ts";
import { measureHook, measureRefs } from "./speed.ts";

const { values } = parseArgs({
  options: {
    clones: { type: "string", default: ".cache/clones" },
    cooperbench: { type: "string" },
    hook: { type: "string" },
    refs: { type: "string" },
  },
});

if (values.cooperbench) console.log("conflict", await measureConflicts(values.cooperbench, values.clones));
if (values.hook) await measureHook(values.hook);
if (values.refs) await measureRefs(values.refs);
