/** Ties a task to the code that is written for it: where it was claimed, and what it changed. */

import { MAX_CHANGED_DEFINITIONS } from "../../board/fields.ts";
import { BASELINE_KEPT, changedDefinition, evidenceOf, hasCommit } from "../../board/outcomes.ts";
import { compare } from "../../code/changes/compare.ts";
import type { FileChange } from "../../code/changes/files.ts";
import type { ChangedDefinition, FileEvidence, Outcome, Task, Work } from "../../model/board.ts";
import { isDirty, type Ref } from "../../model/catalog.ts";
import type { FileVersion } from "../../model/changes.ts";
import { HiveError } from "../../model/errors.ts";
import { branchOfRef, isPersonalRef, isPullRequestRef } from "../../model/names.ts";
import type { Snapshot } from "../../model/view.ts";
import type { Context } from "../context.ts";
import { fit } from "../paging.ts";
import { LARGEST_FILE_READ } from "./landing.ts";

/** So many files tell well enough whether a change has landed. */
const FILES_AS_EVIDENCE = 12;
/** For each of an outcome's two lists, as JSON. */
const LIST_CHARS = 6000;
/** The finished tasks whose changes are told apart from this one's. */
const EARLIER_TASKS_READ = 40;

/** What CI knows of work that has reached the default branch. */
export type Arrival = Pick<Outcome, "branch" | "commit" | "pull_request">;

interface Workplace {
  branch?: string;
  checkout?: string;
  /** The ref that shows that branch, if it is indexed. */
  ref?: Ref;
}

/** Where the caller works, as far as the call tells. Falling back to the default ref tells nothing. */
function workplaceOf(context: Context): Workplace {
  const { ref: asked, checkout } = context.scope;
  const found = context.findRef();
  const named = asked ?? checkout?.branch ?? (found && isPersonalRef(found.name) ? found.name : undefined);
  const branch = named && branchOfRef(named);
  return { branch, checkout: checkout?.name, ref: found && branchOfRef(found.name) === branch ? found : undefined };
}

function isDefaultBranch({ chosen }: Context, branch: string | undefined): boolean {
  return branch === chosen?.record?.default_ref;
}

/** The task's work once the caller has claimed it. An agent that takes its own task up again keeps its start. */
export function workStarted(context: Context, { work, status }: Task): Work {
  const { agent, now } = context;
  const { branch, checkout, ref } = workplaceOf(context);
  const goesOn = work?.agent.label === agent.label && status !== "todo";
  if (goesOn) return { ...work, ...(branch && { branch, checkout }), outcome: undefined };
  const start = ref && isDefaultBranch(context, branch) ? (ref.fork ?? ref) : undefined;
  const baseline = start && { project: start.project, snapshot: start.snapshot, base: start.base };
  return { agent, since: now, branch, checkout, baseline };
}

/** Whether the caller is where the task's work is, and is not just closing another's task. */
function isAtWork(context: Context, here: Workplace, work: Work | undefined): boolean {
  const { agent, scope, connection } = context;
  if (!here.branch) return false;
  if (scope.ref && !work?.branch && !isDefaultBranch(context, here.branch)) return true;
  // A served folder is lent to every caller, so it says nothing about a task that nobody claimed.
  if (!work) return scope.checkout === connection.defaults?.checkout;
  if (agent.token !== work.agent.token) return false;
  const isSameCheckout = !here.checkout || !work.checkout || here.checkout === work.checkout;
  if (here.branch === work.branch) return isSameCheckout;
  // Back on the default branch, the work is still where it was claimed.
  if (work.branch && isDefaultBranch(context, here.branch)) return false;
  // Many claim a task first, and then make a branch or a worktree for it.
  return agent.label === work.agent.label && !work.outcome && (isSameCheckout || agent.id !== undefined);
}

/** The ref of a branch other than the default: the worker's own copy, else the team's. */
function refOfBranch(context: Context, refs: Ref[], branch: string | undefined, work?: Work): Ref | undefined {
  const copies = refs.filter(({ name }) => branchOfRef(name) === branch && !isDefaultBranch(context, branch));
  return copies.find(({ name }) => !isPersonalRef(name) || name.startsWith(`~${work?.agent.token}/`));
}

function refOfArrival(context: Context, refs: Ref[], { pull_request, branch, commit }: Arrival): Ref | undefined {
  const hasItAsOwn = ({ name, source, fork }: Ref): boolean =>
    hasCommit(source, commit) && source.commit !== fork?.commit && !isDefaultBranch(context, branchOfRef(name));
  return (
    refOfBranch(context, refs, `pr/${pull_request}`) ?? refOfBranch(context, refs, branch) ?? refs.find(hasItAsOwn)
  );
}

function pullRequestOf(refs: Ref[], { name, source, fork }: Ref): number | undefined {
  const hasOwnCommits = source.commit !== fork?.commit;
  const pull = refs.find(
    (other) =>
      isPullRequestRef(other.name) && (other.name === name || (hasOwnCommits && other.source.commit === source.commit)),
  );
  return Number(pull?.name.slice("pr/".length)) || undefined;
}

async function readEvidence({ services }: Context, files: FileChange[]): Promise<FileEvidence[]> {
  const linesOf = async (file?: FileVersion): Promise<string[]> => {
    if (!file || file.size_bytes > LARGEST_FILE_READ) return [];
    const [lines = []] = await services.code.lines([
      { version: file.version, start_line: 1, end_line: file.line_count },
    ]);
    return lines;
  };
  return Promise.all(
    files.slice(0, FILES_AS_EVIDENCE).map(async (file) => {
      const [was, is] = await Promise.all([linesOf(file.before), linesOf(file.after)]);
      return evidenceOf(file, was, is);
    }),
  );
}

/** A branch may have the work of several tasks. What an earlier one recorded just so is that one's. */
async function withoutEarlierTasks(context: Context, changed: ChangedDefinition[]): Promise<ChangedDefinition[]> {
  const paths = [...new Set(changed.map(({ path }) => path))];
  const earlier = await context.services.board.finishedIn(context.projectId, paths, EARLIER_TASKS_READ);
  const nameOf = ({ path, name }: ChangedDefinition): string => `${path}\0${name}`;
  const oldestFirst = earlier
    .sort((a, b) => a.created_at - b.created_at)
    .flatMap((one) => one.outcome?.definitions ?? []);
  const lastMarks = new Map(oldestFirst.map((definition) => [nameOf(definition), definition.mark]));
  return changed.filter((definition) => lastMarks.get(nameOf(definition)) !== definition.mark);
}

type Changes = Pick<Outcome, "definitions" | "partial" | "files">;

async function readChanges(context: Context, base: Snapshot, ref: Ref): Promise<Changes> {
  const comparison = await compare(context.services.changes, base, ref);
  const changed = comparison.definitions.filter(({ change }) => change !== "moved").map(changedDefinition);
  const [own, files] = await Promise.all([
    withoutEarlierTasks(context, changed),
    readEvidence(context, comparison.files),
  ]);
  const definitions = fit(own.slice(0, MAX_CHANGED_DEFINITIONS), LIST_CHARS);
  const isPartial = definitions.length < own.length || comparison.unread.length > 0;
  return { definitions, files: fit(files, LIST_CHARS), partial: isPartial || undefined };
}

/**
 * Gives a function that tells what a task has done to the code by now. Tasks on one ref share one
 * comparison. If that fails they go without their definitions, since the task is done all the same.
 */
export function outcomeReader(
  context: Context,
  arrival?: Arrival,
): (task: Pick<Task, "work">) => Promise<Outcome | undefined> {
  const here = workplaceOf(context);
  const comparisons = new Map<string, Promise<Changes | undefined>>();
  let everyRef: Promise<Ref[]> | undefined;

  function changesOn(ref: Ref, work: Work | undefined): Promise<Changes | undefined> | undefined {
    const hasBaseline = work && work.since > context.now - BASELINE_KEPT;
    const base = (hasBaseline && isDefaultBranch(context, branchOfRef(ref.name)) && work.baseline) || ref.fork;
    if (!base) return undefined;
    const key = `${base.snapshot} ${ref.snapshot}`;
    const reading =
      comparisons.get(key) ??
      readChanges(context, base, ref).catch((error: unknown) => {
        if (!(error instanceof HiveError)) throw error;
        context.warn(`The definitions that were changed could not be recorded. ${error.message}`);
        return undefined;
      });
    comparisons.set(key, reading);
    return reading;
  }

  return async ({ work }) => {
    const isHere = !arrival && isAtWork(context, here, work);
    if (!isHere && !arrival && (work?.outcome || !work?.branch)) return work?.outcome;
    everyRef ??= context.everyRef();
    const refs = await everyRef;
    const ref = isHere
      ? here.ref
      : ((arrival && refOfArrival(context, refs, arrival)) ?? refOfBranch(context, refs, work?.branch, work));
    const changes = ref && (await changesOn(ref, work));
    // After a merge the branch no longer differs, and what was seen at review is all that is left.
    const found = changes?.files.length ? changes : (work?.outcome ?? changes);
    const shown = ref && !isPullRequestRef(ref.name) ? branchOfRef(ref.name) : undefined;
    // A ref that the caller is not on may not have been synced since the claim.
    const current = isHere || changes?.files.length ? ref : undefined;
    return {
      ...{ definitions: [], files: [], ...found },
      branch: arrival?.branch ?? (isHere ? here.branch : (shown ?? work?.branch)),
      commit: arrival?.commit ?? current?.source.commit ?? work?.outcome?.commit,
      dirty: (!arrival && current && isDirty(current.source)) || undefined,
      pull_request: arrival?.pull_request ?? (ref && pullRequestOf(refs, ref)) ?? work?.outcome?.pull_request,
      // Work that changed nothing has nothing to wait for.
      landed: arrival !== undefined || (isHere && found?.files.length === 0) || undefined,
    };
  };
}
