/** Finds what an agent has yet to hear about its work, and gives it to the reply's notices. */
import { LABELS } from "../../board/labels.ts";
import { type Comparison, compare } from "../../code/changes/compare.ts";
import { type DanglingPlace, type Edit, findDangling } from "../../code/changes/dangling.ts";
import { pathsOf } from "../../code/changes/files.ts";
import type { Memory, MemoryType } from "../../model/board.ts";
import type { RecordFilter } from "../../model/board-store.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Collision } from "../../model/changes.ts";
import { artifactId, sha256Hex } from "../../model/ids.ts";
import { groupBy } from "../../model/lists.ts";
import type { Notice } from "../../model/notices.ts";
import { overlapsOfRef, teamWorkOf } from "../changes/overlaps.ts";
import type { Context } from "../context.ts";
import { brokenNotice, collisionNotice, decisionNotice, moreNotice } from "./wording.ts";

/** Of each sort. The rest are counted in one more line. */
const NOTICES_SHOWN = 3;
const MAX_ANCHORED_IDS = 300;
const DECISIONS_READ = 50;
const BINDING_TYPES: MemoryType[] = ["decision", "convention", "axiom"];

/** The facts of one sort about a ref's work, and how to say them. */
interface Found<Fact> {
  name: string;
  facts: Fact[];
  /** Whether a fact that is missing has ended. It is then news again if it comes back. */
  isAll: boolean;
  /** The same for as long as the fact holds, whichever line it moves to. */
  keyOf(fact: Fact): unknown[];
  /** Facts of one group are said in one notice. */
  groupOf(fact: Fact): string;
  notice(facts: [Fact, ...Fact[]]): Notice;
}

/** Changes when any of these refs does. While it stays the same, there is nothing new to find. */
export function stateOf(refs: Ref[]): string {
  return sha256Hex(refs.map(({ name, stamp, fork }) => `${name} ${stamp} ${fork?.stamp}`).join()).slice(0, 16);
}

/** Says the facts that this agent has not heard. */
async function tell<Fact>(context: Context, ref: Ref, topic: Found<Fact>): Promise<void> {
  const { services, projectId, agent, now } = context;
  const prefix = `${topic.name}:${sha256Hex(ref.name).slice(0, 8)}:`;
  const keyed = topic.facts.map((fact) => ({
    fact,
    key: prefix + sha256Hex(JSON.stringify(topic.keyOf(fact))).slice(0, 16),
  }));
  const keys = keyed.map(({ key }) => key);
  if (topic.isAll) await services.notices.retract(projectId, agent, prefix, keys);
  const unheard = new Set(await services.notices.markHeard(projectId, agent, keys, now));
  const fresh = keyed.filter(({ key }) => unheard.has(key)).map(({ fact }) => fact);
  const groups = [...groupBy(fresh, topic.groupOf).values()] as [Fact, ...Fact[]][];
  const notices = groups.slice(0, NOTICES_SHOWN).map(topic.notice);
  const [last, rest] = [notices.at(-1), groups.slice(NOTICES_SHOWN).flat()];
  if (last && rest.length > 0) notices.push(moreNotice(last.kind, rest.length));
  for (const notice of notices) context.notify({ ...notice, key: `news:${crypto.randomUUID()}` });
}

/** Only what is broken for sure. `kairos_changes` has the guesses too. */
async function findBroken({ services }: Context, edit: Edit): Promise<Found<DanglingPlace>> {
  const { places } = await findDangling(services, edit);
  const { files, unread } = edit.comparison;
  // A half-written file hides what it breaks, and mends nothing.
  const isHalfWritten = files.some(
    ({ before, after }) => after?.parse_status === "partial" && before?.parse_status !== "partial",
  );
  return {
    name: "broken",
    facts: places.filter(({ confidence }) => confidence === "resolved"),
    isAll: unread.length === 0 && !isHalfWritten,
    keyOf: ({ source_path, user, name, reason }) => [source_path, user, name, reason],
    groupOf: ({ name, detail }) => `${name} ${detail}`,
    notice: brokenNotice,
  };
}

async function findCollisions(context: Context, ref: Ref, refs: Ref[]): Promise<Found<Collision>> {
  const team = await teamWorkOf(context, refs);
  return {
    name: "collision",
    // A guess about someone else's work is not worth an interruption.
    facts: (await overlapsOfRef(context, team, ref)).filter(({ confidence }) => confidence !== "by_name"),
    isAll: !team.isPartial,
    keyOf: (each) => [each.ref, each.kind, each.source_path, each.qualified_name, each.use?.source_path],
    groupOf: (each) => [each.ref, each.kind, each.detail, each.use?.ref].join(),
    notice: (same) => collisionNotice(same, context.project.default_ref),
  };
}

/** The ids to which an anchor on the changed code would be tied: definitions and their holders, files and folders. */
function changedIds({ files, definitions }: Comparison): string[] {
  const spans = definitions
    .flatMap(({ before, after }) => [before, before?.parent, after?.parent])
    .flatMap((definition) => definition?.span.id ?? []);
  const paths = files
    .flatMap(pathsOf)
    .flatMap((path) => path.split("/").map((_, depth, segments) => segments.slice(0, depth + 1).join("/")));
  return [...new Set([...spans, ...paths.map(artifactId)])].slice(0, MAX_ANCHORED_IDS);
}

async function findDecisions(context: Context, comparison: Comparison): Promise<Found<Memory>> {
  const { services, projectId, agent, now } = context;
  const anyLabel = changedIds(comparison).map(LABELS.anchoredToId);
  const filter: RecordFilter = {
    kind: "memory",
    allLabels: [LABELS.anchored],
    anyLabel,
    withoutLabel: LABELS.superseded,
    liveAt: now,
  };
  // News of the code must not be lost with a board that is down.
  const entries =
    anyLabel.length > 0 ? await services.board.find(projectId, filter, DECISIONS_READ).catch(() => []) : [];
  const isOwn = ({ created_by }: Memory): boolean => agent.id !== undefined && created_by === agent.label;
  return {
    name: "decision",
    facts: (entries as Memory[]).filter((memory) => BINDING_TYPES.includes(memory.type) && !isOwn(memory)),
    // A decision is no news the second time that its code is changed.
    isAll: false,
    keyOf: ({ id }) => [id],
    groupOf: ({ id }) => id,
    notice: ([memory]) => decisionNotice(memory, anyLabel, comparison),
  };
}

async function editOf({ services }: Context, after: Ref): Promise<Edit> {
  const before = after.fork ?? after;
  return { before, after, comparison: await compare(services.changes, before, after) };
}

/** Says whether it has looked at every ref. `refs` are all of the project's. */
export async function findNews(context: Context, ref: Ref, refs: Ref[]): Promise<boolean> {
  const edit = await editOf(context, ref);
  // Nothing counts as heard until all is found, so that a failure on the way loses none of it.
  const [broken, collisions, decisions] = await Promise.all([
    findBroken(context, edit),
    findCollisions(context, ref, refs),
    findDecisions(context, edit.comparison),
  ]);
  await tell(context, ref, broken);
  await tell(context, ref, collisions);
  await tell(context, ref, decisions);
  return collisions.isAll;
}

/** What is broken, although the agent may have heard of it as it happened. */
export async function findStillBroken(context: Context, ref: Ref): Promise<void> {
  const broken = await findBroken(context, await editOf(context, ref));
  await tell(context, ref, { ...broken, name: "still-broken" });
}
