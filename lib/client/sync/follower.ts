import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Progress } from "../../indexing/upload/delivery.ts";
import { askGit } from "../../indexing/upload/git.ts";
import type { Send } from "../../indexing/upload/send.ts";
import type { Survey } from "../../indexing/upload/survey.ts";
import type { Uploaded } from "../../indexing/upload/upload.ts";
import { type Envelope, messageOf } from "../../model/errors.ts";
import { isPersonalRef } from "../../model/names.ts";
import { clip } from "../../model/text.ts";
import { MINUTE } from "../../model/time.ts";
import type { Behind } from "../../tools/freshness.ts";
import { folderKey } from "../../tools/scope.ts";
import { fileHashes } from "../../tools/upload/hashes.ts";
import { SETTINGS_FILE } from "../settings.ts";
import { dataFolder, type Workspace } from "../workspace.ts";
import { StatCache } from "./stat-cache.ts";
import { Surveyor } from "./surveyor.ts";
import { Turns } from "./turns.ts";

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
/** A folder that has none of this many of a ref's files is not the one that it was made from. */
const SAMPLED_FILES = 500;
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

/** One call that reads code, and what may be done for it. */
export interface Read {
  workspace: Workspace;
  /** Makes the call. Given a digest, it is refused unless the ref has the same. */
  call(digest?: string): Promise<Reply>;
  send: Send;
  /** Whether others use the same index, so that only a personal ref may be written. */
  isShared: boolean;
  /** Whether to write a personal ref even in an index of one's own. */
  personal: boolean;
  /**
   * Whether the call names its branch's ref. On a shared index that means the team's, if there is
   * one.
   */
  namesRef: boolean;
  /** Whether a branch's ref that was last written from another folder is left to its writer. */
  yields: boolean;
  /** Why syncing is turned off, if it is. */
  turnedOff?: string;
  /** Whether to say when the answer is stale. One that only may mention code does not. */
  warns: boolean;
  /** Whether to index a project that has no ref to read. */
  mayStart(projectExists: boolean): boolean;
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
  readonly #listeners = new Set<Read>();
  /** The last survey that the ref was seen to have. */
  #indexed?: Survey;
  #failure?: { reason: string; until: number };
  #compared?: { key: string; paths: Promise<string[] | undefined> };
  #warmingUp?: NodeJS.Timeout | "done";

  constructor(
    workspace: Workspace,
    private readonly watches: boolean,
  ) {
    const { root, git } = workspace;
    // A checkout whose index is elsewhere may have no `.kairos/`, and making one would change what
    // it is.
    const folder = existsSync(dataFolder(root)) || !git ? dataFolder(root) : git.ownFolder;
    this.#surveyor = new Surveyor(root, new StatCache(join(folder, "kairos-hashes.json")), watches);
    this.#turns = new Turns(join(folder, "kairos-sync.lock"));
  }

  close(): void {
    if (this.#warmingUp !== "done") clearTimeout(this.#warmingUp);
    this.#surveyor.close();
  }

  async answer(read: Read): Promise<Reply> {
    const survey = await this.#surveyor.current(read.workspace).catch(messageOf);
    if (typeof survey === "string") {
      const warning = `This answer may be stale: the files here could not be listed. ${clip(survey, REASON_CHARS)}`;
      return withWarnings(await read.call(), [warning]);
    }
    const reply = await this.#callAt(read, survey);
    const behind = behindOf(reply);
    if (!behind) return reply;
    if (!isFollowed(read, behind)) return read.call();
    if (await isStranger(read, survey, behind)) {
      const warning =
        "The index was not made from this folder's files, so it is not synced. `kairos ingest` replaces it.";
      return withWarnings(await read.call(), read.warns ? [warning] : []);
    }
    const obstacle = this.#obstacle(read, behind);
    if (obstacle) return this.#answerStale(read, survey, behind, obstacle);

    this.#listeners.add(read);
    try {
      return await this.#turns.take((waited) => this.#syncAndAnswer(read, waited ? undefined : { survey, behind }));
    } catch (error) {
      // When the call itself failed, it may have had its effect, and is not made again.
      if (!(error instanceof SyncFailure)) throw error;
      return await this.#answerStale(read, survey, behind, error.message);
    } finally {
      this.#listeners.delete(read);
    }
  }

  async #callAt(read: Read, survey: Survey): Promise<Reply> {
    const reply = await read.call(survey.digest);
    if (reply.status !== "ok") return reply;
    this.#indexed = survey;
    if (this.watches && !read.turnedOff) this.#warmUpWhenIdle(read.workspace.root, survey);
    return reply;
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
          import("../../indexing/upload/sync.ts"),
        ]);
        await warmUp(root, tracked?.paths() ?? [...uncommitted.keys()]);
      } catch {}
    }, IDLE_AFTER_MS).unref();
  }

  /** Why this read may not sync, if it may not. */
  #obstacle({ turnedOff }: Read, { may_write }: Behind): string | undefined {
    if (turnedOff) return `Sync is off (${turnedOff}). \`kairos ingest\` indexes them.`;
    if (!may_write) return "A reader's token cannot index them. Read those files from disk.";
    return this.#failure && Date.now() < this.#failure.until ? this.#failure.reason : undefined;
  }

  /** `seen` is what the read found, unless someone else has had a turn to sync since. */
  async #syncAndAnswer(read: Read, seen?: { survey: Survey; behind: Behind }): Promise<Reply> {
    for (let syncs = 0; syncs < MAX_SYNCS; syncs++) {
      let state = syncs === 0 ? seen : undefined;
      if (!state) {
        const survey = await this.#surveyor.current(read.workspace).catch((error: unknown) => {
          throw new SyncFailure(error);
        });
        const reply = await this.#callAt(read, survey);
        const behind = behindOf(reply);
        if (!behind) return reply;
        state = { survey, behind };
      }
      const { survey, id, warnings } = await this.#sync(read, state.survey, state.behind);
      this.#indexed = survey;
      const reply = await read.call(survey.digest);
      read.onSynced(id);
      if (!behindOf(reply)) return withWarnings(reply, warnings);
    }
    throw new SyncFailure("Another checkout keeps writing the same ref.");
  }

  async #sync(read: Read, survey: Survey, { ref }: Behind): Promise<Uploaded> {
    const { workspace, isShared } = read;
    const { name, branch } = workspace.checkout;
    const isOwnPersonalRef = ref !== undefined && isPersonalRef(ref.name) && ref.name.endsWith(`/${name}/${branch}`);
    const personal = isShared || read.personal || isOwnPersonalRef;
    const started = Date.now();
    try {
      const { sync } = await import("../../indexing/upload/sync.ts");
      const job = {
        ...{ tree: workspace, survey, personal, indexed: this.#indexed, covers: ref?.source.covers },
        isOwnDatabase: !isShared,
        isNewRef: personal ? !isOwnPersonalRef : ref?.name !== branch,
        onProgress: (progress: Progress) => {
          for (const listener of this.#listeners) listener.onProgress?.(progress);
        },
      };
      return await sync(job, read.send);
    } catch (error) {
      const took = Date.now() - started;
      const rest = took < SLOW_FAILURE_MS ? 0 : Math.min(REST_AFTER_FAILURE * took, LONGEST_REST);
      const failure = new SyncFailure(error);
      this.#failure = { reason: failure.message, until: Date.now() + rest };
      throw failure;
    }
  }

  /** The last indexed answer, with a warning that names the files that differ. */
  async #answerStale(read: Read, survey: Survey, { ref }: Behind, reason: string): Promise<Reply> {
    if (!read.warns) return read.call();
    if (!ref) return withWarnings(await read.call(), [reason]);
    const { differingPaths, staleWarning } = await import("./differences.ts");
    const key = `${ref.name} ${ref.snapshot} ${survey.digest}`;
    if (this.#compared?.key !== key) {
      this.#compared = { key, paths: differingPaths(read.workspace, survey, ref, read.send).catch(() => undefined) };
    }
    const [reply, paths] = await Promise.all([read.call(), this.#compared.paths]);
    if (!paths) this.#compared = undefined;
    return withWarnings(reply, paths?.length === 0 ? [] : [staleWarning(ref.name, paths, reason)]);
  }
}

/**
 * Whether a folder merely points at the project, holds a copy of its index, or is another
 * repository of the same name. A sync would put other files in the ref's place.
 */
async function isStranger({ workspace, send }: Read, survey: Survey, { ref }: Behind): Promise<boolean> {
  const { root, marked, repository } = workspace;
  if (!ref || ref.source.folder_key === folderKey(root)) return false;
  if (survey.commit) {
    // With a remote of its own, the upload is refused if that is another.
    const { remote, commit } = ref.source;
    if (marked || repository?.remote || !remote || !commit) return false;
    return (await askGit(root, "cat-file", "-e", commit)) === undefined;
  }
  const { files } = await send(fileHashes, { ref: ref.name, limit: SAMPLED_FILES }).catch(() => ({ files: [] }));
  const telling = files.filter(({ path }) => path !== SETTINGS_FILE);
  return telling.length > 0 && !telling.some(({ path }) => existsSync(join(root, path)));
}

/** Whether the ref that a read would get is one that should be as this checkout's files are. */
function isFollowed(read: Read, { ref, project_exists }: Behind): boolean {
  const { workspace, isShared, namesRef, yields } = read;
  if (!ref) return (namesRef && project_exists) || (!read.turnedOff && read.mayStart(project_exists));
  if (isPersonalRef(ref.name)) return true;
  if (namesRef && isShared) return false;
  return !(yields && ref.name === workspace.checkout.branch && ref.source.folder_key !== folderKey(workspace.root));
}
