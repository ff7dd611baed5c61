import { createRequire } from "node:module";
import { availableParallelism, totalmem } from "node:os";
import { setFlagsFromString } from "node:v8";
import { messageOf } from "../../model/errors.ts";
import type { DrawnWrite, Places } from "../../model/nearby.ts";
import { type Job, type Prepared, prepare } from "./prepare.ts";

/** The main thread does an eighth of the work, so more would wait for it. */
const MAX_THREADS = 8;
/** A thread holds its own grammars and heap, about a quarter of this. */
const MEMORY_PER_THREAD = 2 ** 30;
/** Less than this is parsed sooner than threads can start. */
const BYTES_WORTH_THREADS = 600_000;
/** A thread spends a second loading and compiling the parsers. With less to do, one core is left to the compiler. */
const BYTES_WORTH_EVERY_CORE = 2_000_000;
/** A syntax tree lives only until its file is done. With this much room, few are copied before they die. */
const YOUNG_GENERATION_MB = 96;
/** A larger ingest runs long enough to fill its heaps, so it gives a little time for a third less memory. */
const BYTES_WORTH_SMALL_HEAPS = 50_000_000;

/** One of V8's settings, which hold for the whole process, and its default. */
type Flag = [during: string, after: string];

/**
 * Each thread compiles the parsers for itself, and as V8 is set, that is a third of an ingest of
 * 10 MB. It pays to optimise later, and without inlining.
 */
const CHEAP_COMPILING: Flag[] = [["--no-turbo-inlining", "--turbo-inlining"]];
// Only Node 20 has this one.
if (process.versions.v8.startsWith("11.3"))
  CHEAP_COMPILING.push(["--interrupt-budget=500000", "--interrupt-budget=67584"]);
/** Otherwise a heap grows to four times what one large file leaves in it. */
const SMALL_HEAPS: Flag = ["--heap-growing-percent=40", "--heap-growing-percent=0"];

export type DrawnJob = Job & { places: Places };

export interface Drawn {
  write: DrawnWrite;
  /** The files that are no longer as they were listed, which the write leaves out. */
  changed: Prepared[];
}

export interface Pool {
  threads: number;
  run(job: Job): Promise<Prepared[]>;
  /** Gives nothing when the thread dies, and `run` can find out why. Only real threads have it. */
  draw?(job: DrawnJob): Promise<Drawn | undefined>;
  close(): Promise<void>;
}

export async function openPool(bytes: number): Promise<Pool> {
  if (bytes < BYTES_WORTH_THREADS) return { threads: 1, run: prepare, close: async () => {} };
  const isLarge = bytes > BYTES_WORTH_SMALL_HEAPS;
  const flags = isLarge ? [...CHEAP_COMPILING, SMALL_HEAPS] : CHEAP_COMPILING;
  for (const [during] of flags) setFlagsFromString(during);
  const { Tinypool } = await import("tinypool");
  const cores = availableParallelism() - Number(bytes < BYTES_WORTH_EVERY_CORE);
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const worthwhile = Math.min(cores, MAX_THREADS, memory / MEMORY_PER_THREAD, bytes / BYTES_WORTH_THREADS);
  const threads = Math.max(1, Math.floor(worthwhile));
  const filename = createRequire(import.meta.url).resolve("#parse-worker");
  const pool = new Tinypool({
    filename,
    name: "prepare",
    minThreads: threads,
    maxThreads: threads,
    // With its next job at hand, a thread does not wait while the sender is busy storing.
    concurrentTasksPerWorker: 2,
    resourceLimits: { maxYoungGenerationSizeMb: isLarge ? YOUNG_GENERATION_MB / 2 : YOUNG_GENERATION_MB },
  });

  let isClosed = false;
  let quarantine: InstanceType<typeof Tinypool> | undefined;

  /** When a thread dies, its files are tried one at a time, and the one that kills it again is indexed by lines. */
  async function runAlone(job: Job): Promise<Prepared[]> {
    quarantine ??= new Tinypool({ filename, name: "prepare", minThreads: 1, maxThreads: 1 });
    try {
      return await quarantine.run(job);
    } catch (error) {
      return prepare({ ...job, crashed: messageOf(error) });
    }
  }

  return {
    threads,
    async run(job) {
      try {
        return await pool.run(job);
      } catch (error) {
        if (isClosed) throw error;
        return (await Promise.all(job.files.map((file) => runAlone({ ...job, files: [file] })))).flat();
      }
    },
    draw: (job) => pool.run(job, { name: "draw" }).catch(() => undefined),
    async close() {
      isClosed = true;
      for (const [, after] of flags) setFlagsFromString(after);
      await Promise.all([pool.destroy(), quarantine?.destroy()]);
    },
  };
}
