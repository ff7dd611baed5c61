import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Survey, takeSurvey, updateSurvey } from "../../indexing/upload/survey.ts";
import { SECOND } from "../../model/time.ts";
import type { Workspace } from "../workspace.ts";
import { type StatCache, signatureOf } from "./stat-cache.ts";
import { canWatch, Watcher } from "./watcher.ts";

/**
 * No watcher hears of a write through a memory map or a hard link, so every file is looked at this
 * often.
 */
const TRUST_WATCHER_FOR = 30 * SECOND;
/** An idle process does so a little sooner, which spares a read the wait. */
const TRUST_WHILE_IDLE_FOR = 25 * SECOND;

/**
 * The files outside the watched folders that decide what git says: the commit, the index and the
 * ignore rules.
 */
function gitFiles({ root, git, checkout }: Workspace): string[] {
  if (!git) return [];
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const shared = [`refs/heads/${checkout.branch}`, "packed-refs", "reftable/tables.list", "config", "info/exclude"];
  const above: string[] = [];
  for (let folder = root; folder.length > git.top.length; folder = dirname(folder)) above.push(dirname(folder));
  return [
    ...["HEAD", "index", "reftable/tables.list"].map((name) => join(git.ownFolder, name)),
    ...shared.map((name) => join(git.commonFolder, name)),
    ...above.map((folder) => join(folder, ".gitignore")),
    join(settings, "git/ignore"),
  ];
}

function signatureAt(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats && signatureOf(stats);
  } catch {
    return undefined;
  }
}

/** What a watcher was set up for. A root that was deleted and made again is another folder. */
function layoutOf({ root, exclude, repository }: Workspace): string {
  const { ino, birthtimeMs } = statSync(root);
  return JSON.stringify([ino, birthtimeMs, exclude, repository?.prefix]);
}

/**
 * Keeps a survey of one checkout current. With a watcher it asks git only about what was written.
 */
export class Surveyor {
  readonly #hashes: StatCache;
  #mayWatch: boolean;
  #watching?: { watcher: Watcher; layout: string };
  #last?: { survey: Survey; gitState: string; wholeAt: number };
  #running: Promise<unknown> = Promise.resolve();
  #waiting?: Promise<Survey>;

  constructor(root: string, hashes: StatCache, watches: boolean) {
    this.#hashes = hashes;
    this.#mayWatch = watches && canWatch(root);
  }

  /** A survey that begins after this call. Calls that arrive during one share the next. */
  current(workspace: Workspace, { isIdle = false } = {}): Promise<Survey> {
    this.#waiting ??= this.#running.then(() => {
      this.#waiting = undefined;
      return this.#survey(workspace, isIdle ? TRUST_WHILE_IDLE_FOR : TRUST_WATCHER_FOR);
    });
    this.#running = this.#waiting.catch(() => {
      // What the watcher heard went with the survey that failed.
      this.#last = undefined;
    });
    return this.#waiting;
  }

  close(): void {
    this.#mayWatch = false;
    this.#watching?.watcher.close();
    this.#watching = undefined;
  }

  async #survey(workspace: Workspace, trustFor: number): Promise<Survey> {
    const changed = await this.#changes(workspace);
    const gitState = changed || this.#mayWatch ? gitFiles(workspace).map(signatureAt).join() : "";
    const last = this.#last;
    if (changed && last?.gitState === gitState && Date.now() - last.wholeAt < trustFor) {
      if (changed.length > 0) last.survey = await updateSurvey(workspace, last.survey, changed, this.#hashes);
      return last.survey;
    }
    const survey = await takeSurvey(workspace, this.#hashes);
    this.#hashes.save(survey.uncommitted);
    this.#last = { survey, gitState, wholeAt: survey.at };
    if (this.#watching?.watcher.follows(survey.tracked) === false) {
      this.#startWatching(workspace);
      this.#last = undefined;
    }
    return survey;
  }

  /** What was written since the last survey, or undefined when that is not known. */
  async #changes(workspace: Workspace): Promise<string[] | undefined> {
    if (!this.#mayWatch) return undefined;
    const watcher = this.#watching?.layout === layoutOf(workspace) ? this.#watching.watcher : undefined;
    const changed = await watcher?.changes().catch(() => undefined);
    if (!changed) this.#startWatching(workspace);
    return changed;
  }

  /**
   * When the system has no more watches to give, every read looks at every file, which is slower
   * and as right.
   */
  #startWatching(workspace: Workspace): void {
    this.#watching?.watcher.close();
    if (!this.#mayWatch) return;
    this.#watching = { watcher: new Watcher(workspace, this.#last?.survey.tracked), layout: layoutOf(workspace) };
    try {
      this.#watching.watcher.start();
    } catch {
      this.close();
    }
  }
}
