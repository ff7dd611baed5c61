import type { SingleBar } from "cli-progress";
import type { Progress } from "../../indexing/upload/delivery.ts";

/** Without a terminal the bar is printed as a line now and then. */
const LOG_INTERVAL_MS = 3000;

async function startBar(total: number): Promise<SingleBar> {
  const { default: library } = await import("cli-progress");
  const format = "Indexing {bar} {percentage}% | {value}/{total} files";
  const options = { format, stopOnComplete: true, noTTYOutput: true, notTTYSchedule: LOG_INTERVAL_MS, linewrap: true };
  const bar = new library.SingleBar(options, library.Presets.shades_classic);
  bar.start(total, 0);
  return bar;
}

/** A process has one terminal, and so one bar. */
let current: Promise<SingleBar> | undefined;

/** Shows an ingest's progress on standard error. */
export async function showProgress({ files, totalFiles }: Progress): Promise<void> {
  if (totalFiles === 0) return;
  current ??= startBar(totalFiles);
  const bar = await current;
  bar.setTotal(totalFiles);
  bar.update(files);
}

/** Ends the bar, also of an ingest that failed halfway, so that the next line starts clean. */
export async function endProgress(): Promise<void> {
  (await current)?.stop();
  current = undefined;
}
