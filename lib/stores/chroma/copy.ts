import type { BoardHome, ProjectRecord } from "../../model/board.ts";
import type { VectorSearch } from "../../model/board-store.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Log } from "../../model/services.ts";
import { MINUTE } from "../../model/time.ts";
import type { CopyLedger } from "../libsql/board-copy-ledger.ts";
import { type BoardCollection, type CopiedRecord, chromaIdOf, PAGE } from "./collection.ts";

/** Far longer than any request can be under way. After this, no late write can undo what Chroma has. */
const SETTLING_TIME = 15 * MINUTE;
const ANY_TIME = Number.MAX_SAFE_INTEGER;
/** The pages of Chroma's that one request reads in. Each costs a Worker three subrequests. */
const READ_IN_PAGES = 12;
/** The time of a record that was read in matters to nothing: its state is `confirmed` from the start. */
const LONG_AGO = 0;

/** Chroma may yet turn out to have what was given up for lost, so that is never deleted there. */
function isGivenUp({ record }: ProjectRecord): boolean {
  return record.kind === "ending" && record.reason === "lost";
}

/**
 * The board's copy in Chroma, which has no compare-and-set, may apply a timed-out write late, and may be emptied or
 * put back to an earlier day without notice. So it decides nothing, and the sweep compares it with the ledger.
 */
export class ChromaCopy {
  #reading?: Promise<void>;

  constructor(
    private readonly ledger: CopyLedger,
    private readonly collection: BoardCollection,
    private readonly log: Log,
  ) {}

  isWhole(): Promise<boolean> {
    return this.ledger.isWhole();
  }

  async requireWhole(): Promise<void> {
    if (!(await this.isWhole())) await this.readInOnce();
  }

  /** The ids of the entries nearest to a vector, or nothing while Chroma is known to lack some. */
  async nominate(project: string, search: Omit<VectorSearch, "model">): Promise<string[] | undefined> {
    const [{ readWhole }, isBehind] = await Promise.all([this.ledger.progress(), this.ledger.isBehind(project)]);
    if (!readWhole) await this.readInOnce();
    return isBehind ? undefined : this.collection.nearest(project, search);
  }

  /** Until this is done nothing is deleted from Chroma, so its offsets hold from one request to the next. */
  async readIn(): Promise<void> {
    let { readOffset, readWhole } = await this.ledger.progress();
    for (let pages = 0; !readWhole; pages++) {
      if (pages === READ_IN_PAGES) {
        throw new HiveError(
          "unavailable",
          `The board is being read in from Chroma (${readOffset} records). Try again.`,
        );
      }
      const { records, isLast } = await this.collection.page(readOffset);
      // Said first, so that no other request takes the first page for a whole board.
      if (readOffset === 0 && records.length > 0) await this.ledger.saveReading(0, false);
      await this.#takeIn(records);
      readOffset += PAGE;
      readWhole = isLast;
      await this.ledger.saveReading(readOffset, readWhole);
    }
  }

  /** The reads of one call share it. */
  readInOnce(): Promise<void> {
    this.#reading ??= this.readIn().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  /** One whose vector is outdated is sent again. */
  async #takeIn(records: CopiedRecord[]): Promise<number> {
    const [outdated, current] = [records.filter((one) => one.isOutdated), records.filter((one) => !one.isOutdated)];
    return (await this.ledger.takeIn(current, LONG_AGO)) + (await this.ledger.takeIn(outdated, LONG_AGO, "unsent"));
  }

  async send(records: ProjectRecord[], now: number): Promise<string | undefined> {
    try {
      await this.collection.put(records);
      return undefined;
    } catch (error) {
      await this.ledger.setState(records, "unsent", now).catch(() => {});
      const project = records[0]?.project;
      this.log({ level: "error", event: "chroma_write_deferred", project, cause: messageOf(error) });
      return "The change is saved. Chroma is unavailable, so its copy there will be made later.";
    }
  }

  remove(endings: ProjectRecord[]): Promise<void> {
    return this.collection.put(endings.filter((ending) => !isGivenUp(ending)));
  }

  check(): Promise<void> {
    return this.collection.ping();
  }

  async dropProject(project: string): Promise<void> {
    await this.readIn();
    await this.collection.dropProject(project);
  }

  async tidy(now: number): Promise<number> {
    await this.readIn();
    return (await this.#sendUnsent(now)) + (await this.#confirmSent(now)) + (await this.#compareNextPage(now));
  }

  /** The board reads the same before, during and after a move, so a move can be stopped and repeated. */
  async relocate(to: BoardHome, now: number): Promise<number> {
    await this.readIn();
    if (to === "chroma") return (await this.#sendUnsent(now)) || this.#mendFirstDifference(now);
    const [sent, confirmed] = await Promise.all([
      this.ledger.inState("sent", ANY_TIME, PAGE),
      this.ledger.inState("confirmed", ANY_TIME, PAGE),
    ]);
    await this.ledger.setState([...sent, ...confirmed], "unsent", now);
    return sent.length + confirmed.length || this.#takeInFirstUnknown();
  }

  async #resend(records: ProjectRecord[], now: number): Promise<void> {
    await this.collection.put(records.filter((record) => !isGivenUp(record)));
    await this.ledger.setState(records, "sent", now);
  }

  async #sendUnsent(now: number): Promise<number> {
    const unsent = await this.ledger.inState("unsent", ANY_TIME, PAGE);
    await this.#resend(unsent, now);
    return unsent.length;
  }

  /** Sends again what Chroma lacks of these records, and takes what it has newer. Gives those that differed. */
  async #mend(records: ProjectRecord[], now: number): Promise<ProjectRecord[]> {
    const copies = await this.collection.copiesOf(records);
    const lead = (ours: ProjectRecord): number => {
      const copy = copies.get(chromaIdOf(ours))?.record;
      return !copy && ours.record.kind === "ending" ? 0 : ours.record.revision - (copy?.revision ?? 0);
    };
    const behind = records.filter((ours) => lead(ours) > 0 && !isGivenUp(ours));
    // The database was put back to an earlier day.
    const ahead = records.filter((ours) => lead(ours) < 0);
    await this.#resend(behind, now);
    await this.ledger.takeIn(
      ahead.flatMap((ours) => copies.get(chromaIdOf(ours)) ?? []),
      now,
    );
    const differing = [...behind, ...ahead];
    if (differing.length > 0) this.log({ level: "error", event: "chroma_copy_mended", records: differing.length });
    return differing;
  }

  async #confirmSent(now: number): Promise<number> {
    const due = await this.ledger.inState("sent", now - SETTLING_TIME, PAGE);
    // Deleted once more, in case a late write put back a note.
    await this.remove(due.filter(({ record }) => record.kind === "ending"));
    const differing = await this.#mend(due, now);
    const settled = due.filter((record) => !differing.includes(record));
    await this.ledger.setState(settled, "confirmed", now);
    return due.length;
  }

  /** The sweep repeats a step that did something, so it looks at one page while all is well and at many if not. */
  async #compareNextPage(now: number): Promise<number> {
    const { comparedTo } = await this.ledger.progress();
    const { records, next } = await this.ledger.sentAfter(comparedTo, PAGE);
    const differing = await this.#mend(records, now);
    if (next !== comparedTo) await this.ledger.saveComparing(next);
    return differing.length;
  }

  async #mendFirstDifference(now: number): Promise<number> {
    for (let after = 0; ; ) {
      const { records, next } = await this.ledger.sentAfter(after, PAGE);
      const differing = await this.#mend(records, now);
      if (differing.length > 0 || next === 0) return differing.length;
      after = next;
    }
  }

  /** Finds what Chroma holds and the ledger has no row for, as after the database was put back to an earlier day. */
  async #takeInFirstUnknown(): Promise<number> {
    for (let offset = 0; ; offset += PAGE) {
      const { records, isLast } = await this.collection.page(offset);
      const taken = await this.#takeIn(records);
      if (taken > 0 || isLast) return taken;
    }
  }
}
