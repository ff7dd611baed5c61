import { READERS } from "../../model/access.ts";
import { describeDamage } from "../../model/damage.ts";
import { HiveError } from "../../model/errors.ts";
import { defineTool } from "../tool.ts";

export const checkStores = defineTool({
  name: "kairos_check_stores",
  description:
    "Say whether the database has FTS5 and room to write, and the board's store answers. For an admin, find and mend damage.",
  roles: READERS,
  effect: "read",
  scope: "project",
  input: {},

  async run(_args, { services: { projects, board, indexes }, projectId, caller }) {
    // It reads every page, which nobody but an admin should be able to ask for.
    const damage = caller.role === "admin" ? await indexes.repair() : undefined;
    // A database on a full disk still answers every read.
    if (caller.role !== "reader") await projects.tryWrite();
    const problem = await board.check(projectId).then(
      () => null,
      (error: unknown) => {
        if (error instanceof HiveError) return error.message;
        throw error;
      },
    );
    return {
      fts5: await projects.hasFullText(),
      board: { home: board.home, problem },
      damage: damage ? describeDamage(damage) : null,
    };
  },

  render: ({ fts5, board, damage }) =>
    `FTS5: ${fts5 ? "yes" : "no"}. Board in ${board.home}: ${board.problem ?? "answers"}. ${damage ?? ""}`.trim(),
});
