import * as z from "zod";
import { byId } from "../../board/dependencies.ts";
import { isEntry, isFinished, isTask } from "../../board/entries.ts";
import { requireStorable } from "../../board/fields.ts";
import { idOf, judge, toNotes, type Verdict } from "../../board/importing.ts";
import { type ImportedEntry, parsePortable } from "../../board/portable.ts";
import { upgradeEntries } from "../../board/upgrade.ts";
import { MEMBERS } from "../../model/access.ts";
import type { BoardRecord, Note } from "../../model/board.ts";
import type { BoardChange } from "../../model/board-store.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { clip, oneLine } from "../../model/text.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../tool.ts";
import { completion } from "./finish.ts";
import { withGuesses } from "./guesses.ts";
import { checkLinks } from "./links.ts";
import { ACTIONS, commit, keyUse, lookUp, masked, retrying } from "./records.ts";

/** For each reason. A tracker's file may have thousands of closed issues. */
const SKIPPED_NAMED = 10;

export interface ImportReport extends Record<Exclude<Verdict["outcome"], "skipped">, number> {
  skipped: { id: string; title: string; reason: string }[];
}

interface Step {
  given: ImportedEntry;
  verdict: Verdict;
}

function written({ verdict }: Step): BoardRecord[] {
  if (verdict.outcome === "skipped" || verdict.outcome === "unchanged") return [];
  // An open task that is to be finished is written by its completion.
  return verdict.outcome === "finished" && isTask(verdict.record) ? [] : [verdict.record];
}

/** In order, so that a subtask takes after a parent that the same request makes. */
async function judgeAll(context: Context, imported: ImportedEntry[], force: boolean): Promise<Step[]> {
  const parentOf = (given: ImportedEntry): string => (given.kind !== "memory" && given.parent) || "";
  const stored = byId(await lookUp(context, [...imported.map(idOf), ...imported.map(parentOf)]));
  const latest = new Map(stored);
  return imported.map((given) => {
    const above = latest.get(parentOf(given));
    const importer = { agent: context.agent, now: context.now, force, parent: isTask(above) ? above : undefined };
    const step = { given, verdict: judge(given, stored.get(idOf(given)), importer) };
    for (const record of written(step)) latest.set(record.id, record);
    return step;
  });
}

/** Skips an entry whose key another one has, and gives what frees the keys that have lapsed. */
async function settleKeys(context: Context, steps: Step[]): Promise<BoardChange[]> {
  const writes = byId(steps.flatMap(written));
  const keys = [...writes.values()].flatMap((record) => record.key ?? []);
  const holders = (await context.services.board.byKeys(context.projectId, keys)).filter(({ id }) => !writes.has(id));
  const uses = holders.map((holder) => keyUse(context, holder));
  const owners = new Map(uses.flatMap(({ owner }) => (owner ? [[owner.key, owner.id]] : [])));
  for (const step of steps) {
    for (const { id, key } of written(step).filter((record) => record.key)) {
      const owner = owners.get(key);
      if (owner) step.verdict = { outcome: "skipped", reason: `it repeats ${owner}` };
      else owners.set(key, id);
    }
  }
  return uses.map((use) => use.release);
}

/** The file's notes that the board lacks. Notes only ever add, so no version of a task can lose one. */
async function missingNotes(context: Context, steps: Step[]): Promise<Note[]> {
  const notes = steps.flatMap(({ given, verdict }) =>
    given.kind === "memory" || verdict.outcome === "skipped" ? [] : toNotes(given, verdict.record),
  );
  const ids = notes.map((note) => note.id);
  const known = byId(await lookUp(context, ids));
  return notes.flatMap((note) => {
    const stored = known.get(note.id);
    if (!stored) return note;
    return stored.kind === "ending" && stored.reason === "lost" ? { ...note, revision: stored.revision } : [];
  });
}

function report(steps: Step[]): ImportReport {
  const result: ImportReport = { created: 0, updated: 0, unchanged: 0, finished: 0, skipped: [] };
  for (const { given, verdict } of steps) {
    const title = clip(oneLine(given.kind === "memory" ? given.content : given.title), 100);
    if (verdict.outcome === "skipped") result.skipped.push({ id: idOf(given), title, reason: verdict.reason });
    else result[verdict.outcome]++;
  }
  return result;
}

function requireDistinct(ids: string[]): void {
  const [twice] = [...groupBy(ids, (id) => id).values()].find((same) => same.length > 1) ?? [];
  if (twice) throw new HiveError("invalid", `Two entries have the id ${twice}. Give each an id of its own.`);
}

export function renderImport({ created, updated, unchanged, finished, skipped }: ImportReport): string {
  return [
    `${created} created, ${updated} updated, ${finished} finished, ${unchanged} unchanged, ${skipped.length} skipped.`,
    ...[...groupBy(skipped, ({ reason }) => reason)].flatMap(([reason, some]) => [
      ...some.slice(0, SKIPPED_NAMED).map(({ id, title }) => `Skipped ${id} (${title}): ${oneLine(reason)}.`),
      ...(some.length > SKIPPED_NAMED ? [`And ${some.length - SKIPPED_NAMED} more for that reason.`] : []),
    ]),
  ].join("\n");
}

/** All of the entries, or none. */
export async function applyImport(context: Context, entries: unknown[], force: boolean): Promise<ImportReport> {
  const checked = upgradeEntries(entries).map((entry, index) => parsePortable(entry, `entries.${index}`));
  const imported = masked(context, checked);
  const ids = imported.map(idOf);
  const noteIds = imported.flatMap((given) =>
    given.kind === "memory" ? [] : given.notes.flatMap(({ id }) => id ?? []),
  );
  requireDistinct([...ids, ...noteIds]);
  return retrying(async () => {
    const steps = await judgeAll(context, imported, force);
    const releases = await settleKeys(context, steps);
    const writes = await withGuesses(context, steps.flatMap(written));
    for (const record of writes.filter(isEntry)) requireStorable(record);
    const finished = steps.flatMap(({ verdict }) => (verdict.outcome === "finished" ? verdict.record : []));
    const [notes, links] = await Promise.all([
      missingNotes(context, steps),
      checkLinks(context, writes.filter(isTask)),
    ]);
    // A task that has ended takes notes only in the write that ends it, and one record is written once.
    const ended = steps.flatMap(({ verdict }) => (verdict.outcome === "unchanged" ? verdict.record : []));
    const endedAgain = ended.filter((one) => isFinished(one) && notes.some((note) => note.task_id === one.id));
    const parents = links.writes.filter((parent) => !finished.some(({ id }) => id === parent.id));
    const result = report(steps);
    const summary = `${result.created} created, ${result.updated} updated`;
    const completions = finished.filter(isTask).flatMap((task) => completion(context, task, task.work?.outcome));
    await commit(context, ...releases, ...completions, {
      writes: [...writes, ...endedAgain, ...parents, ...notes],
      unchanged: links.unchanged,
      activity: [context.activity(ACTIONS.imported, context.projectId, summary)],
    });
    return result;
  });
}

export const boardImport = defineTool({
  name: "kairos_board_import",
  description: "Restore tasks and memory from kairos_board_export, all or none of a request. Safe to repeat.",
  effect: "write",
  scope: "project",
  roles: MEMBERS,
  bulk: true,
  idempotent: true,
  input: {
    entries: z.array(z.unknown()).max(LIMITS.entriesPerChange),
    force: z.boolean().default(false).describe("Let the entries win over later changes on the board"),
  },

  run: ({ entries, force }, context) => applyImport(context, entries, force),
  render: renderImport,
});
