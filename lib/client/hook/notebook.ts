/**
 * What one run of the hook leaves for the next. It is kept with the user, and not in the repository,
 * which could have been cloned with one. It only saves work and repeats, so no failure here is an error.
 */
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../../model/services.ts";
import { DAY, SECOND } from "../../model/time.ts";
import type { LastCheck } from "./unchanged.ts";

const KEPT_FOR = 14 * DAY;
/** A client that loads the hook from two files runs both within this time. */
const SAME_EVENT_WITHIN = 10 * SECOND;

export interface Notes {
  /** The name that the agent has chosen for itself, if it has. */
  agent_id?: string;
  /** Set while a compaction has yet to be followed by a catchup. */
  wasCompacted?: boolean;
  /** After a run that timed out, the hook keeps out of the way until then. */
  restsUntil?: number;
  last?: LastCheck;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export class Notebook {
  readonly #folder: string;
  readonly #file: string;

  constructor(name: string, env: Environment) {
    this.#folder = join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), ".cache"), "kairos-hive", "hook");
    this.#file = join(this.#folder, name);
  }

  read(): Notes {
    return attempt(() => JSON.parse(readFileSync(this.#file, "utf8")) as Notes) ?? {};
  }

  write(changes: Notes): void {
    attempt(() => {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${this.#file}.${process.pid}`, JSON.stringify({ ...this.read(), ...changes }));
      renameSync(`${this.#file}.${process.pid}`, this.#file);
    });
  }

  /** True for one of the runs that an event starts. */
  isFirstAt(event: string): boolean {
    const mark = `${this.#file}.${event.replace(/\W/g, "")}`;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#removeOlder(mark, SAME_EVENT_WITHIN);
      writeFileSync(mark, "", { flag: "wx" });
      return true;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== "EEXIST";
    }
  }

  /** Of every agent. */
  removeOldNotes(): void {
    for (const name of attempt(() => readdirSync(this.#folder)) ?? []) {
      this.#removeOlder(join(this.#folder, name), KEPT_FOR);
    }
  }

  #removeOlder(file: string, age: number): void {
    attempt(() => Date.now() - statSync(file).mtimeMs > age && rmSync(file));
  }
}
