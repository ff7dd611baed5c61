/**
 * `breaks` against the compiler. One side renames a function or gives it a parameter. For the other, a
 * file's uses of that name are taken out of the fork and written again, so that real calls are new.
 * The two merged are the repository with that one change, which the compiler has judged.
 */
import { refDrop } from "../../lib/tools/admin/refs.ts";
import { changes } from "../../lib/tools/changes/changes.ts";
import { applied, type Callable, callablesIn, type Files, wordPattern } from "../changes/mutations.ts";
import type { Subject } from "../changes/subjects.ts";
import { type Judged, truthOf } from "../changes/truth.ts";
import { filesAt, openWorkbench } from "../changes/workbench.ts";
import type { Tally } from "./tally.ts";

/** Of each kind. `bench:changes` keeps the compiler's answers for the same number. */
const MUTATIONS = 40;
/** A compiler may put its error on an argument below the name. */
const LINES_OF_A_CALL = 3;

interface User {
  path: string;
  lines: number[];
  isBroken: boolean;
}

/** A file whose calls of the name fail, and one whose calls do not, since they mean something else. */
function usersOf({ name, errors }: Judged, files: Files, callables: Callable[]): User[] {
  const word = wordPattern(name);
  const isConstructor = callables.some(({ qualified_name }) => qualified_name.endsWith(`${name}.${name}`));
  const users = [...files].flatMap(([path, text]) => {
    const declares = (line: number): boolean =>
      callables.some((each) => each.name === name && each.path === path && each.name_line === line);
    // A constructor has the name of its class, which must stay.
    const isUse = (each: string): boolean => word.test(each) && (!isConstructor || each.includes(`new ${name}(`));
    const lines = text.flatMap((each, at) => (isUse(each) && !declares(at + 1) ? at + 1 : []));
    if (!lines.some((line) => text[line - 1]?.includes(`${name}(`))) return [];
    const own = errors.filter((error) => error.path === path);
    const isBroken = own.some((error) =>
      lines.some((line) => error.line >= line && error.line <= line + LINES_OF_A_CALL),
    );
    return isBroken || own.length === 0 ? { path, lines, isBroken } : [];
  });
  return [true, false].flatMap((wanted) => users.find(({ isBroken }) => isBroken === wanted) ?? []);
}

export async function measureBreaks(subject: Subject, clone: string, count: number, tallies: Tally[]): Promise<void> {
  const files = filesAt(clone, subject.commit, subject.source);
  const [truth, callables] = [await truthOf(subject, files, MUTATIONS), await callablesIn(files)];
  const mutations = ["rename", "parameter"].flatMap((wanted) =>
    truth.filter(({ kind }) => kind === wanted).slice(0, count),
  );
  const bench = await openWorkbench();
  for (const mutation of mutations) {
    const { kind, name, path: changed } = mutation;
    const mutated = new Map([...files, [changed, applied(files.get(changed) ?? [], [mutation]).split("\n")]]);
    for (const { path, lines, isBroken } of usersOf(mutation, files, callables)) {
      const word = new RegExp(wordPattern(name), "g");
      const hide = (text: string, at: number): string =>
        lines.includes(at + 1) ? text.replace(word, "earlier") : text;
      const withoutUses = (all: Files): Files => new Map([...all, [path, (all.get(path) ?? []).map(hide)]]);
      await bench.index("main", withoutUses(files));
      await bench.index("changes", withoutUses(mutated));
      await bench.index("calls", files);
      const kinds = (await bench.send(changes, { ref: "calls" })).overlaps.map((overlap) => overlap.kind);
      for (const ref of ["changes", "calls"]) await bench.send(refDrop, { name: ref });
      if (kinds.includes("conflict")) continue;
      const label = `${subject.name} ${kind} ${name} ${changed}:${mutation.first} in ${path}:${lines}`;
      for (const [at, tally] of tallies.entries())
        tally.add(isBroken, kinds.includes("breaks"), at === 0 ? label : undefined);
    }
  }
  bench.close();
}
