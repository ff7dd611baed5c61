/** Why code is as it is: the finished task that last changed it. */
import { newestFirst } from "../../board/entries.ts";
import { renderOrigin } from "../../board/outcomes.ts";
import { inQuotes } from "../../board/questions.ts";
import type { ChangedDefinition } from "../../model/board.ts";
import { clip } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Context } from "../context.ts";
import { presenceOn } from "./landing.ts";
import { MENTION_CHARS, type Origin, viewOrigin } from "./task-view.ts";

const TASKS_READ = 20;
const TASKS_SHOWN = 5;
const DEFINITIONS_NAMED = 6;
const NOTE_CHARS = 240;
const NOTE_BYTES_READ = 60_000;

/** A definition with its members or, without a name, all those of a file. */
export interface Named {
  path: string;
  qualified_name?: string;
}

export interface FinishedMention extends Origin {
  id: string;
  title: string;
  finished_by: string;
  finished_at: string;
  /** Those of the definitions asked about that no later task has changed. */
  definitions: string[];
  /** The start of its last note. */
  note?: string;
}

function isAmong({ path, name }: ChangedDefinition, wanted: Named[]): boolean {
  return wanted.some(({ path: where, qualified_name = name }) => {
    return where === path && (name === qualified_name || name.startsWith(`${qualified_name}.`));
  });
}

/** Newest first. Work that the ref being read does not have explains nothing there, and is left out. */
export async function lastChangedBy(context: Context, wanted: Named[]): Promise<FinishedMention[]> {
  if (wanted.length === 0) return [];
  const { services, projectId } = context;
  const changedBy = (all: ChangedDefinition[] = []): ChangedDefinition[] => all.filter((one) => isAmong(one, wanted));
  const found = await services.board.finishedIn(projectId, [...new Set(wanted.map(({ path }) => path))], TASKS_READ);
  const tasks = found.filter(({ outcome }) => changedBy(outcome?.definitions).length > 0).sort(newestFirst);
  if (tasks.length === 0) return [];
  const ids = tasks.map(({ id }) => id);
  const [present, { notes }] = await Promise.all([
    presenceOn(context, context.findRef(), tasks),
    services.board.notes(projectId, ids, { bytes: NOTE_BYTES_READ }),
  ]);

  const explained = new Set<string>();
  const mentions = tasks.flatMap(({ id, title, created_by, created_at, worker, outcome }) => {
    const own = changedBy(outcome?.definitions).filter(({ path, name }) => !explained.has(`${path}:${name}`));
    if (own.length === 0 || !present.get(id)) return [];
    for (const { path, name } of own) explained.add(`${path}:${name}`);
    const note = notes.find(({ task_id, role }) => task_id === id && !role)?.text;
    return {
      ...{ id, title: clip(title, 2 * MENTION_CHARS), finished_by: worker ?? created_by, finished_at: iso(created_at) },
      ...viewOrigin(outcome),
      definitions: own.slice(0, DEFINITIONS_NAMED).map(({ name }) => clip(name, MENTION_CHARS)),
      ...(note && { note: clip(note, NOTE_CHARS) }),
    };
  });
  return mentions.slice(0, TASKS_SHOWN);
}

export function renderFinishedMention(mention: FinishedMention): string {
  const { id, title, finished_by, finished_at, definitions, note } = mention;
  const facts = [finished_by, finished_at.slice(0, "2027-01-31".length), renderOrigin(mention)].filter(Boolean);
  const task = `the finished task ${id} (${facts.join(", ")}): ${title}`;
  return `${definitions.join(", ")} last changed by ${task}${note ? `. Its last note: ${inQuotes(note)}` : ""}`;
}
