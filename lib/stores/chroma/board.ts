import type { BoardReads, BoardStore } from "../../model/board-store.ts";
import { sha256Hex } from "../../model/ids.ts";
import type { Log } from "../../model/services.ts";
import { embeddedBoard } from "../libsql/board.ts";
import type { BoardLedger } from "../libsql/board-ledger.ts";
import { BoardCollection } from "./collection.ts";
import { type ChromaSettings, connect } from "./connection.ts";
import { ChromaCopy } from "./copy.ts";
import { searchChroma } from "./search.ts";
import { ChromaVectors } from "./vectors.ts";

/** A new database must not pass for an empty board while Chroma has one. The check shares the read's round trip. */
function afterReadingIn(reads: BoardReads, copy: ChromaCopy): BoardReads {
  const gated = Object.entries(reads).map(([name, read]) => [
    name,
    async (...args: unknown[]): Promise<unknown> => {
      const [result, isWhole] = await Promise.all([read(...args), copy.isWhole()]);
      if (isWhole) return result;
      await copy.readInOnce();
      return read(...args);
    },
  ]);
  return Object.fromEntries(gated) as BoardReads;
}

/** The board with Chroma, which finds entries and holds a copy of them. libSQL still decides every write. */
export function chromaBoard(ledger: BoardLedger, settings: ChromaSettings, log: Log): BoardStore {
  // The key is part of it because it may be what chooses the database.
  const source = sha256Hex(JSON.stringify(settings)).slice(0, 16);
  const chroma = connect(settings);
  const copy = new ChromaCopy(ledger.copyIn(source), new BoardCollection(chroma), log);
  const embedded = embeddedBoard(ledger);
  return {
    ...embedded,
    ...afterReadingIn(ledger.reads, copy),
    home: "chroma",
    vectors: new ChromaVectors(ledger.vectors, chroma),
    withWords: (project, search) => searchChroma({ copy, ledger, scan: embedded.withWords }, project, search),
    check: () => copy.check(),
    relocate: (to, now) => copy.relocate(to, now),

    async commit(project, change, now, warn) {
      const stored = await ledger.commit(project, change, now, "sent");
      const problem = await copy.send(stored?.map((record) => ({ project, record })) ?? [], now);
      if (problem) warn?.(problem);
      return stored;
    },

    async expired(now) {
      // Deleting from Chroma would shift the pages that are still to be read.
      await copy.readIn();
      return ledger.expired(now);
    },

    async tidy(now) {
      const copied = await copy.tidy(now);
      await copy.remove(await ledger.forgettable(now));
      return copied + (await embedded.tidy(now));
    },

    async dropProject(project) {
      await copy.dropProject(project);
      await ledger.dropProject(project);
    },
  };
}
