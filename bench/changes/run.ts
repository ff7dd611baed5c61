/** `npm run bench:changes -- MEASURE CLONES [NAME...]`, where CLONES is a folder with a clone of each repository. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measureAsNew, measureCommits, measureMutations } from "./dangling.ts";
import { measureHistory } from "./history.ts";
import { measureSpeed } from "./speed.ts";
import { SUBJECTS, type Subject } from "./subjects.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { count: { type: "string" } } });
const [measure = "", clones = "", ...names] = positionals;
const count = (usual: number): number => Number(values.count ?? usual);

const OF_SUBJECTS: Record<string, (subject: Subject, clone: string) => Promise<object>> = {
  mutations: (subject, clone) => measureMutations(subject, clone, count(40)),
  commits: (subject, clone) => measureCommits(subject, clone, count(20)),
  "as-new": measureAsNew,
};

const ofSubject = OF_SUBJECTS[measure];
if (ofSubject) {
  for (const subject of SUBJECTS.filter(({ name }) => names.length === 0 || names.includes(name))) {
    console.log(subject.name, JSON.stringify(await ofSubject(subject, join(clones, subject.name))));
  }
} else if (measure === "tests") {
  for (const name of names) console.log(name, JSON.stringify(await measureHistory(join(clones, name), count(25))));
} else if (measure === "speed") {
  console.log(await measureSpeed());
} else {
  throw new Error(`The measures are ${Object.keys(OF_SUBJECTS).join(", ")}, tests and speed.`);
}
