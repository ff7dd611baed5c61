import { join } from "node:path";
import type { Progress } from "../../indexing/upload/delivery.ts";
import { indexedFiles } from "../../indexing/upload/indexed-files.ts";
import type { Send } from "../../indexing/upload/send.ts";
import type { Survey } from "../../indexing/upload/survey.ts";
import { leftOutWarnings, UntrackedFiles } from "../../indexing/upload/untracked.ts";
import type { Uploaded } from "../../indexing/upload/upload.ts";
import { MEMBERS } from "../../model/access.ts";
import { type Envelope, messageOf } from "../../model/errors.ts";
import { branchOfRef, isPersonalRef } from "../../model/names.ts";
import { clip } from "../../model/text.ts";
import { MINUTE } from "../../model/time.ts";
import type { Behind } from "../../tools/freshness.ts";
import { Turns } from "../turns.ts";
import type { Workspace } from "../workspace.ts";
import { nothingIndexedYet, Patience, stillIndexing } from "./patience.ts";
import { StatCache } from "./stat-cache.ts";
import { Surveyor } from "./surveyor.ts";

/** A sync is repeated when another client moves the ref between it and the read. */
const MAX_SYNCS = 3;
/**
 * After a failure, reads go ahead without a sync for this many times as long as it took to fail.
 */
const REST_AFTER_FAILURE = 5;
const LONGEST_REST = MINUTE;
/** A failure that is quicker than this costs a read too little to rest after. */
const SLOW_FAILURE_MS = 1000;
const REASON_CHARS = 400;
/**
 * A pause this long after a read means that the agent is thinking, so a parser can be loaded
 * unnoticed.
 */
const IDLE_AFTER_MS = 300;

type Reply = Envelope<object>;

class SyncFailure extends Error {
  constructor(cause: unknown) {
    super(`The sync failed: ${clip(messageOf(cause), REASON_CHARS)}`);
  }
}

function stateOf({ checkout }: Workspace, { digest }: Survey): string {
  return `${checkout.branch} ${digest}`;
}

function failSync(cause: unknown): never {
  throw new SyncFailure(cause);
}

/** A call that was refused because the index is not as the files are. */
interface Refusal {
  survey: Survey;
  behind: Behind;
}

/** One call that reads code, and what may be done for it. */
export interface Read {
  workspace: Workspace;
  /** Makes the call. Given a digest, it is refused unless the ref has the same. */
  call(digest?: string): Promise<Reply>;
  send: Send;
  /** Whether others use the same index, so that only a personal ref may be written. */
  isShared: boolean;
  /**
   * Whether the call names its branch's ref. On a shared index that means the team's, if there is
   * one.
   */
  namesRef: boolean;
  /** Why syncing is turned off, if it is. */
  turnedOff?: string;
  /** Whether to say when the answer is stale. One that only may mention code does not. */
  warns: boolean;
  /** Whether to index a project that has no ref to read. */
  mayStart(behind: Behind): boolean;
  /** Called after a sync, with the id of its upload. */
  onSynced(upload: number): void;
  onProgress?(progress: Progress): void;
}

export function behindOf(reply: Reply): Behind | undefined {
  return reply.status === "error" ? (reply.behind as Behind | undefined) : undefined;
}

/**
 * An error's text is all that an agent is shown of it, and "no such name" is the answer most likely
 * to be stale.
 */
export function withWarnings(reply: Reply, added: string[]): Reply {
  if (added.length === 0) return reply;
  const warnings = [...added, ...((reply.warnings as string[] | undefined) ?? [])];
  if (reply.status === "ok") return { ...reply, warnings };
  return reply.code === "not_found" ? { ...reply, error: [reply.error, ...added].join(" "), warnings } : reply;
}

/** Answers reads from the files of one checkout as they are now. */
export class Follower {
  readonly #surveyor: Surveyor;
  readonly #turns: Turns;
  readonly #untracked = new UntrackedFiles();
  readonly #listeners = new Set<Read>();
  readonly #patience = new Patience();
  /** Of the sync that is under way in this process. */
  #progress?: Progress;
  /** The last survey that the ref was seen to have. */
  #indexed?: Survey;
  #indexedState?: string;
  #failure?: { reason: string; until: number };
  #compared?: { key: string; paths: Promise<string[] | undefined> };
  #warmingUp?: NodeJS.Timeout | "done";

  constructor(
    workspace: Workspace,
    private readonly watches: boolean,
  ) {
    const { root, git, store } = workspace;
    const folder = git?.ownFolder ?? store.folder;
    this.#surveyor = new Surveyor(root, new StatCache(join(folder, "kairos-hashes.json")), watches);
    this.#turns = new Turns(join(folder, "kairos-sync.lock"));
  }

  close(): void {
    if (this.#warmingUp !== "done") clearTimeout(this.#warmingUp);
    this.#surveyor.close();
  }

  /** Stands for the files that a sync would send. Undefined when the ref was last seen to have them. */
  async unsent(workspace: Workspace, isShared: boolean): Promise<string | undefined> {
    const whole = await this.#surveyor.current(workspace, { isIdle: true });
    const state = stateOf(workspace, isShared ? this.#untracked.sendable(workspace, whole) : whole);
    return state === this.#indexedState ? undefined : state;
  }

  async answer(read: Read): Promise<Reply> {
    const since = Date.now();
    const whole = await this.#surveyor.current(read.workspace).catch(messageOf);
    if (typeof whole === "string") {
      const warning = `This answer may be stale: the files here could not be listed. ${clip(whole, REASON_CHARS)}`;
      return withWarnings(await read.call(), [warning]);
    }
    let refusal: Refusal | undefined;
    this.#listeners.add(read);
    try {
      const outcome = await this.#attempt(read, whole);
      if ("status" in outcome) return outcome;
      refusal = outcome;
      const obstacle = this.#obstacle(read, refusal.behind);
      if (obstacle) return await this.#answerStale(read, refusal, obstacle);
      return (await this.#answerInTime(read, refusal, since)) ?? (await this.#answerMeanwhile(read, refusal));
    } catch (error) {
      // When the call itself failed, it may have had its effect, and is not made again.
      if (!(error instanceof SyncFailure)) throw error;
      if (refusal) return await this.#answerStale(read, refusal, error.message);
      return withWarnings(await read.call(), read.warns ? [`This answer may be stale. ${error.message}`] : []);
    } finally {
      this.#listeners.delete(read);
    }
  }

  /** Makes the call, unless it needs a sync. Then it gives the files that may be sent. */
  async #attempt(read: Read, whole: Survey): Promise<Reply | Refusal> {
    const sendable = (): Survey => (read.isShared ? this.#untracked.sendable(read.workspace, whole) : whole);
    const assumed = sendable();
    let reply = await this.#callAt(read, assumed);
    let behind = behindOf(reply);
    if (!behind) return reply;
    if (!isFollowed(read, behind)) return read.call();
    if (read.isShared) await this.#review(read, whole, behind).catch(failSync);
    const survey = sendable();
    if (survey.digest !== assumed.digest) {
      reply = await this.#callAt(read, survey);
      behind = behindOf(reply);
    }
    return behind ? { survey, behind } : reply;
  }

  async #review({ workspace, send }: Read, whole: Survey, behind: Behind): Promise<void> {
    await this.#untracked.review(workspace, whole, behind, send);
    const ingested = !whole.commit && behind.ref ? await indexedFiles(send, behind.ref.name) : [];
    this.#untracked.countAsTracked(ingested.map(({ path }) => path));
  }

  async #callAt(read: Read, survey: Survey): Promise<Reply> {
    const reply = await read.call(survey.digest);
    if (reply.status === "ok") {
      this.#indexed = survey;
      this.#indexedState = stateOf(read.workspace, survey);
      if (this.watches && !read.turnedOff) this.#warmUpWhenIdle(read.workspace.root, survey);
    }
    return withWarnings(reply, read.warns ? leftOutWarnings(survey) : []);
  }

  /** It only saves the first edit some time, so a failure is no error. */
  #warmUpWhenIdle(root: string, { tracked, uncommitted }: Survey): void {
    if (this.#warmingUp === "done") return;
    clearTimeout(this.#warmingUp);
    this.#warmingUp = setTimeout(async () => {
      this.#warmingUp = "done";
      try {
        const [{ warmUp }] = await Promise.all([
          import("../../indexing/upload/warm-up.ts"),
          import("../../indexing/upload/checkout.ts"),
        ]);
        await warmUp(root, tracked?.paths() ?? [...uncommitted.keys()]);
      } catch {}
    }, IDLE_AFTER_MS).unref();
  }

  /** Why this read may not sync, if it may not. */
  #obstacle({ turnedOff }: Read, { role }: Behind): string | undefined {
    if (turnedOff) return `Sync is off (${turnedOff}). \`kairos ingest\` indexes them.`;
    if (!MEMBERS.includes(role)) return "A reader's token cannot index them. Read those files from disk.";
    return this.#failure && Date.now() < this.#failure.until ? this.#failure.reason : undefined;
  }

  /** Syncs and makes the call. A process that stays up gives nothing when that takes too long, and syncs on. */
  async #answerInTime(read: Read, refusal: Refusal, since: number): Promise<Reply | undefined> {
    const work = (call: Read["call"]): Promise<Reply> =>
      this.#turns.take((waited) => this.#syncAndAnswer({ ...read, call }, waited ? undefined : refusal));
    if (!this.watches) return work(read.call);
    if (this.#patience.isSpent) return undefined;
    return this.#patience.waitFor(work, { call: read.call, isAnswer: (reply) => !behindOf(reply), since });
  }

  /** The answer from what there is, while a sync goes on. */
  async #answerMeanwhile(read: Read, { survey }: Refusal): Promise<Reply> {
    if (!read.warns) return read.call();
    // The refs have moved on since the refusal.
    const checked = await read.call(survey.digest);
    const behind = behindOf(checked);
    if (!behind) return checked;
    if (!behind.ref) return nothingIndexedYet(this.#progress);
    const reply = await read.call();
    const { unfinished } = behind.ref.source;
    const lack = unfinished ? "This answer lacks the others." : "This answer is from before, and may be stale.";
    const warning = `${stillIndexing(unfinished ?? this.#progress)} ${lack}`;
    return withWarnings("complete" in reply ? { ...reply, complete: false } : reply, [warning]);
  }

  /** `seen` is what the read found, unless someone else has had a turn to sync since. */
  async #syncAndAnswer(read: Read, seen?: Refusal): Promise<Reply> {
    for (let syncs = 0; syncs < MAX_SYNCS; syncs++) {
      const resurvey = (): Promise<Survey> => this.#surveyor.current(read.workspace).catch(failSync);
      const outcome = syncs === 0 && seen ? seen : await this.#attempt(read, await resurvey());
      if ("status" in outcome) return outcome;
      const uploads = await this.#sync(read, outcome);
      const survey = uploads.at(-1)?.survey ?? outcome.survey;
      this.#indexed = survey;
      const reply = await this.#callAt(read, survey);
      for (const { id } of uploads) read.onSynced(id);
      if (!behindOf(reply))
        return withWarnings(
          reply,
          uploads.flatMap(({ warnings }) => warnings),
        );
    }
    throw new SyncFailure("Another checkout keeps writing the same ref.");
  }

  async #sync({ workspace, isShared, send }: Read, { survey, behind }: Refusal): Promise<Uploaded[]> {
    const started = Date.now();
    this.#progress = undefined;
    try {
      const { uploadCheckout } = await import("../../indexing/upload/checkout.ts");
      const { Interim } = await import("../../indexing/upload/interim.ts");
      const isFirst = !behind.ref || behind.ref.source.unfinished !== undefined;
      const job = {
        tree: workspace,
        branch: workspace.checkout.branch,
        survey,
        indexed: this.#indexed,
        plan: { sync: true },
        covers: behind.ref?.source.covers,
        standing: behind,
        isShared,
        observer: this.watches && isFirst ? new Interim(workspace, survey, send) : undefined,
        onProgress: (progress: Progress) => {
          this.#progress = progress;
          for (const listener of this.#listeners) listener.onProgress?.(progress);
        },
      };
      const { trunk, branch, personal } = await uploadCheckout(job, send);
      return [trunk, branch, personal].filter((each) => each !== undefined);
    } catch (error) {
      const took = Date.now() - started;
      const rest = took < SLOW_FAILURE_MS ? 0 : Math.min(REST_AFTER_FAILURE * took, LONGEST_REST);
      const failure = new SyncFailure(error);
      this.#failure = { reason: failure.message, until: Date.now() + rest };
      throw failure;
    }
  }

  /** The last indexed answer, with a warning that names the files that differ. */
  async #answerStale(read: Read, { survey, behind: { ref } }: Refusal, reason: string): Promise<Reply> {
    if (!read.warns) return read.call();
    if (!ref) return withWarnings(await read.call(), [reason]);
    const { differingPaths, staleWarning } = await import("./differences.ts");
    const key = `${ref.name} ${ref.snapshot} ${survey.digest}`;
    if (this.#compared?.key !== key) {
      this.#compared = { key, paths: differingPaths(read.workspace, survey, ref, read.send).catch(() => undefined) };
    }
    const [reply, paths] = await Promise.all([read.call(), this.#compared.paths]);
    if (!paths) this.#compared = undefined;
    const name = read.isShared ? ref.name : branchOfRef(ref.name);
    const stale = paths?.length === 0 ? [] : [staleWarning(name, paths, reason)];
    return withWarnings(reply, [...stale, ...leftOutWarnings(survey)]);
  }
}

/** Whether the ref that a read would get is one that should be as this checkout's files are. */
function isFollowed(read: Read, behind: Behind): boolean {
  const { isShared, namesRef } = read;
  const { ref, existence } = behind;
  if (!ref) return (namesRef && existence === "exists") || (!read.turnedOff && read.mayStart(behind));
  return isPersonalRef(ref.name) || !(namesRef && isShared);
}
