/**
 * Asks the compiler which lines each mutation breaks. Mutations that no function has in common share a compile, and
 * each error goes to the one whose name is in its function. Where that does not settle an error, the batch is halved.
 */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../lib/model/lists.ts";
import { type CompileError, type Compiler, compilerFor } from "./compilers.ts";
import {
  applied,
  type Callable,
  callablesIn,
  type Files,
  MUTATION_KINDS,
  type Mutation,
  mutationsOf,
  wordPattern,
} from "./mutations.ts";
import type { Subject } from "./subjects.ts";
import { folderOfFiles } from "./workbench.ts";

const CACHE = ".cache/changes";
const MAX_BATCH = 8;
/** After a syntax error or an unresolved import a compiler may stop early, and so hide the errors of other mutations. */
const STOPS_EARLY = /E0432|TS1\d{3}\b|expected .*found '|parse-error|illegal start/;
/** The mutated declaration is itself wrong, as when only one of a function's overloads is renamed. */
const MALFORMED = /TS23(?:89|9[134])|(?:invalid|inconsistent)-overload|missing parameter name|func init must/;
/** These follow from a deleted body or from another error, and are no broken use. */
const KNOCK_ON = /imported.* and not used|declared and not used|E0282|is never thrown in body/;

export interface Judged extends Mutation {
  errors: CompileError[];
}

class Trial {
  #known = new Set<string>();
  readonly #places = new Map<Mutation, Set<string>>();
  readonly #byPath: Map<string, Callable[]>;

  constructor(
    private readonly root: string,
    private readonly files: Files,
    callables: Callable[],
    private readonly compiler: Compiler,
  ) {
    this.#byPath = groupBy(callables, ({ path }) => path);
  }

  async start(): Promise<void> {
    this.#known = new Set((await this.compiler.errors()).map(({ path, line }) => `${path}:${line}`));
  }

  /** The outermost function around a line, or else the line. */
  #placeAt(path: string, line: number): string {
    const around = this.#byPath.get(path)?.find(({ start_line, end_line }) => start_line <= line && line <= end_line);
    return `${path}:${around?.start_line ?? line}`;
  }

  placesOf(mutation: Mutation): Set<string> {
    const word = wordPattern(mutation.name);
    const places =
      this.#places.get(mutation) ??
      new Set(
        [...this.files].flatMap(([path, lines]) =>
          lines.flatMap((text, at) => (word.test(text) ? this.#placeAt(path, at + 1) : [])),
        ),
      );
    this.#places.set(mutation, places);
    return places;
  }

  async judge(batch: Mutation[]): Promise<Judged[]> {
    const byPath = [...groupBy(batch, ({ path }) => path)];
    const write = (path: string, mutations: Mutation[]): void =>
      writeFileSync(join(this.root, path), applied(this.files.get(path) ?? [], mutations));
    for (const [path, mutations] of byPath) write(path, mutations);
    const all = await this.compiler.errors();
    for (const [path] of byPath) write(path, []);

    const errors = all.filter(
      ({ path, line, message }) => !this.#known.has(`${path}:${line}`) && !KNOCK_ON.test(message),
    );
    const stopped = errors.some(({ message }) => STOPS_EARLY.test(message));
    if (batch.length === 1) {
      const isMalformed = errors.some(({ message }) => STOPS_EARLY.test(message) && !message.includes("E0432"));
      return batch.map((mutation) => ({ ...mutation, errors: isMalformed ? [] : errors }));
    }
    const ownerOf = ({ path, line, message }: CompileError): Mutation | undefined =>
      batch.find(({ name }) => new RegExp(`method ${name}\\b|[\`'"]${name}[\`'"]`).test(message)) ??
      batch.find((mutation) => this.placesOf(mutation).has(this.#placeAt(path, line)));
    const owned = groupBy(errors, ownerOf);
    if (!stopped && !owned.has(undefined))
      return batch.map((mutation) => ({ ...mutation, errors: owned.get(mutation) ?? [] }));
    const half = Math.ceil(batch.length / 2);
    return [...(await this.judge(batch.slice(0, half))), ...(await this.judge(batch.slice(half)))];
  }

  /** Takes from the front of the queue those that can share a compile. */
  takeBatch(queue: Mutation[]): Mutation[] {
    const batch: Mutation[] = [];
    const taken = new Set<string>();
    for (const mutation of queue.slice(0, 3 * MAX_BATCH)) {
      const places = [...this.placesOf(mutation)];
      // The calls of a constructor do not have its name.
      const goesAlone = /^(?:__init__|constructor)$/.test(mutation.name);
      if (batch.length >= MAX_BATCH || places.some((place) => taken.has(place)) || (goesAlone && batch.length > 0))
        continue;
      batch.push(...queue.splice(queue.indexOf(mutation), 1));
      if (goesAlone) break;
      for (const place of places) taken.add(place);
    }
    return batch;
  }
}

/** Up to `count` mutations of each kind that break something. The compiler's answers are kept between runs. */
export async function truthOf(subject: Subject, files: Files, count: number): Promise<Judged[]> {
  const cached = join(CACHE, `${subject.name}-${subject.commit}-${count}.json`);
  if (existsSync(cached)) return JSON.parse(readFileSync(cached, "utf8"));
  const root = folderOfFiles(files);
  const callables = await callablesIn(files);
  const compiler = compilerFor(subject.language, root);
  const trial = new Trial(root, files, callables, compiler);
  await trial.start();
  const truth: Judged[] = [];
  for (const kind of MUTATION_KINDS) {
    const all = mutationsOf(kind, subject.language, files, callables);
    const queue = [...all];
    const judged = new Map<string, Judged>();
    const keyOf = ({ path, first }: Mutation): string => `${path}:${first}`;
    // Only an unbroken run from the front counts, or the names that are easy to batch would be favoured.
    const breaking = (): Judged[] =>
      all.slice(0, queue[0] ? all.indexOf(queue[0]) : all.length).flatMap((each) => {
        const found = judged.get(keyOf(each));
        return found?.errors.length && !found.errors.some(({ message }) => MALFORMED.test(message)) ? [found] : [];
      });
    while (queue.length > 0 && breaking().length < count) {
      for (const each of await trial.judge(trial.takeBatch(queue))) judged.set(keyOf(each), each);
    }
    truth.push(...breaking().slice(0, count));
  }
  compiler.close();
  rmSync(root, { recursive: true });
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(cached, JSON.stringify(truth));
  return truth;
}
