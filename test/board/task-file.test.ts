import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readTaskFile, writeTaskFile } from "../../lib/board/task-file.ts";
import { HiveError } from "../../lib/model/errors.ts";
import { HOUR } from "../../lib/model/time.ts";
import { openBoard } from "../support/board.ts";

const PLAN = readFileSync(new URL("../fixtures/board/plan.org", import.meta.url), "utf8");
const SEED = { seed: 20270104, numRuns: 150 };

async function importText(board, text, format = "org") {
  const findPlaces = async (ids) => (await board.ok("kairos_board_places", { ids })).places;
  const { entries, warnings } = await readTaskFile(text, format, findPlaces);
  return { ...(await board.ok("import", { entries })), warnings };
}
const exportText = async (board, format = "org") => writeTaskFile(await board.all("export", "entries"), format);
const withoutOurs = (org) => org.replace(/^:KAIROS_.*\n/gm, "").replaceAll(":PROPERTIES:\n:END:\n", "");

const markup = fc.constantFrom(
  ...[
    "::error::x",
    "* DONE",
    "** x",
    "\n",
    "\r\n",
    " ",
    "\t",
    ",",
    ":a:",
    ":END:",
    ":PROPERTIES:",
    ":KAIROS_NOTES:",
    "[#A]",
    "TODO",
    ":LOGBOOK:",
    "CLOCK:",
    ":ARCHIVE:",
    "#+PRIORITIES: A C A",
  ],
  ...["#+TODO: x | TODO", "SCHEDULED:", "COMMENT", "\u001b[31m", "\u009b", "\u2028", "\u202e", "😀", "word", "Doing"],
);
const trickyText = fc.array(markup, { maxLength: 12 }).map((parts) => parts.join(""));

describe("task files", () => {
  it("reads keywords, priorities, columns and subheadings as permanent tasks", async () => {
    const board = await openBoard();
    expect(await importText(board, PLAN)).toMatchObject({ created: 4, skipped: [{ title: "Show totals in cents" }] });
    expect((await board.ok("details")).tasks).toMatchObject([
      { title: "Retry failed payments", status: "doing", priority: "high", expires_at: null },
      { title: "Refund part of an order", status: "todo", context: "#+BEGIN_SRC org\n* not a heading\n#+END_SRC" },
      { title: "更新订单状态", status: "review", priority: "medium" },
      { title: "Write the runbook", status: "todo", priority: "low" },
    ]);
    expect(await importText(board, PLAN)).toMatchObject({ created: 0, updated: 0, unchanged: 4 });
  });

  it("writes back the outline, keywords, tags, planning, properties and text of every open task", async () => {
    const board = await openBoard();
    await importText(board, PLAN);
    const expected = PLAN.replace(/^.*\n.*\n/, "#+TODO: TODO DOING REVIEW IN-PROGRESS NEXT | DONE\n")
      .replace("** SHIPPED Show totals in cents\n", "")
      .replace("TODO Refund", "TODO [#B] Refund")
      .replace("** 更新", "** REVIEW [#B] 更新");
    expect(withoutOurs(await exportText(board))).toBe(expected);
  });

  it("starts no line of an export with a command to a CI runner", async () => {
    const board = await openBoard();
    await board.ok("create", { title: "Plan", context: "::error::x\n  ::add-mask::y" });
    expect(await exportText(board)).toContain("\n,::error::x\n  ,::add-mask::y");
  });

  it("applies edits made to an export, except where the board has moved on", async () => {
    const board = await openBoard();
    const ids = [await board.add("Rename me"), await board.add("Finish me"), await board.add("Contested")];
    const edited = (await exportText(board))
      .replace("[#B] Rename me", "[#A] Renamed")
      .replace("TODO [#B] Finish me", "DONE Finish me")
      .replace("Contested", "Edited in the file")
      .replace(":KAIROS_DURATION: short", ":KAIROS_DURATION: permanent");
    board.wait(HOUR);
    await board.ok("update", { task_id: ids[2], title: "Edited on the board" });
    const report = await importText(board, `${edited}* TODO Added`);
    expect(report).toMatchObject({ created: 1, updated: 1, finished: 1, skipped: [{ id: ids[2] }] });
    expect(await board.titles()).toEqual(["Renamed", "Edited on the board", "Added"]);
    expect((await board.ok("get", { task_id: ids[0] })).task).toMatchObject({ priority: "high", expires_at: null });
  });

  it("keeps what a JSON file leaves out of a task, and clears what an Org file no longer has", async () => {
    const board = await openBoard();
    const blocker = await board.add("First");
    const org = "* DOING [#A] Second :pay:\n:PROPERTIES:\n:KAIROS_ID: second\n:KAIROS_DEPENDS_ON: ID\n:END:\nWhy";
    await importText(board, org.replace("ON: ID", `ON: ${blocker}`));
    const second = async () => (await board.all("export", "entries")).find((task) => task.id === "second");
    const before = await second();
    await importText(board, '[{"id": "second", "title": "Renamed"}]', "json");
    expect(before).toMatchObject({ status: "doing", context: "Why", depends_on: [blocker], tags: ["pay"] });
    expect(await second()).toEqual({ ...before, title: "Renamed", edits: { title: 2 } });
    await importText(board, "* TODO Bare\n:PROPERTIES:\n:KAIROS_ID: second\n:END:");
    expect(await second()).toMatchObject({ priority: "medium", context: "", depends_on: [], tags: [], org: undefined });
  });

  it("warns of a dependency that a file written by hand does not hold", async () => {
    const tasks = [
      { id: "a", title: "Exported", depends_on: ["finished"], created_at: "2027-01-01" },
      { title: "By hand", depends_on: ["a", "typo"] },
    ];
    expect((await readTaskFile(JSON.stringify(tasks), "json")).warnings).toEqual([
      expect.stringContaining("Task 2 depends on typo,"),
    ]);
  });

  it.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["no-break spaces", (text) => text.replace("** TODO Refund", "**\u00a0TODO\u00a0Refund")],
    ["no final newline", (text) => text.trimEnd()],
    [
      "indented lower-case drawers",
      (text) => text.replace(/^:(PROPERTIES|END):/gm, (line) => `  ${line.toLowerCase()}`),
    ],
    ["aligned tags", (text) => text.replace(" :billing", "\t   :billing").replace("runbook", "runbook  ")],
  ])("reads a file saved with %s as the clean one", async (_name, save) => {
    expect(await readTaskFile(save(PLAN), "org")).toEqual(await readTaskFile(PLAN, "org"));
  });

  it("names what it leaves out", async () => {
    expect((await readTaskFile("Intro\n* Goals\nBe fast.\n** TODO a\n* Just an idea", "org")).warnings).toEqual([
      expect.stringContaining("top of the file"),
      expect.stringContaining('"Goals" (line 2)'),
      expect.stringContaining('"Just an idea" (line 5)'),
    ]);
  });

  it("names the settings that a board cannot keep", async () => {
    expect((await readTaskFile("#+title: Plan\n#+TODO: A | B\n#+FILETAGS: :x:\n* A a", "org")).warnings).toEqual([
      expect.stringContaining("#+TITLE, #+FILETAGS,"),
    ]);
  });

  const TWO_SECTIONS = "* Web\n** TODO Write tests\n* API\n** TODO Write tests";
  const places = async (board) =>
    (await board.all("export", "entries", { kind: "task" })).map(({ org }) => org?.outline?.join("/")).sort();

  it.each([
    ["one section alone", "* API\n** DONE Write tests"],
    ["the sections in another order", "* API [1/1] :x:\n** DONE Write tests\n* Web\n** TODO Write tests"],
    ["a column between", "* API\n** Done\n*** Write tests"],
    ["the other section emptied", "* Web\n* API\n** DONE Write tests"],
  ])("finishes the right one of two namesakes from a file with %s, and only once", async (_name, later) => {
    const board = await openBoard();
    await importText(board, TWO_SECTIONS);
    for (const text of [later, later, TWO_SECTIONS]) {
      await importText(board, text);
      expect(await places(board)).toEqual(["Web"]);
    }
  });

  it("takes a namesake for the same task only if the file shows that it moved", async () => {
    const board = await openBoard();
    await importText(board, "* Web\n** TODO Write tests");
    await importText(board, "* Web\n* This week\n** TODO Write tests");
    expect(await places(board)).toEqual(["This week"]);
    expect((await importText(board, "* API\n** TODO Write tests")).warnings).toEqual([
      expect.stringContaining("in another place"),
    ]);
    expect(await places(board)).toEqual(["API", "This week"]);
  });

  it("tells namesakes apart by their parents or their text, and otherwise does not guess", async () => {
    const board = await openBoard();
    const part = (title, status) => ({ title, subtasks: [{ title: "Test", status }] });
    await importText(board, JSON.stringify([part("Web"), part("API")]), "json");
    await importText(board, JSON.stringify([part("API", "done")]), "json");
    expect(await board.titles({ ready: true })).toEqual(["Test", "API"]);
    await importText(board, "* TODO Call\nAnn\n* TODO Call\nBob\n* TODO Call\nCy");
    expect(await importText(board, "* DONE Call")).toMatchObject({
      finished: 0,
      warnings: [expect.stringContaining("any of")],
    });
    await importText(board, "* DONE Call\nBob");
    expect((await board.ok("details", { containing: "call" })).tasks).toMatchObject([
      { context: "Ann" },
      { context: "Cy" },
    ]);
  });

  it("reads Org as people keep it", async () => {
    const board = await openBoard();
    const clocks = Array(220).fill("CLOCK: [2027-01-04 Mon 09:00]--[2027-01-04 Mon 10:00] =>  1:00");
    const logbook = [":LOGBOOK:", "- Note taken on [2027-01-04 Mon] \\\\", "  Ask Ann", ...clocks, ":END:"];
    const org = [
      ...["#+PRIORITIES: 1 5 3", "* TODO [#3] Clocked", ...logbook, "Why"],
      ...["* COMMENT Ideas", "** TODO Commented", "* TODO COMMENT Off", "* Old :x:ARCHIVE:", "** TODO Archived"],
      ...["* TODO [#2] Sooner", "** TODO Shelved :ARCHIVE:", "* TODO [#4] Later", "* TODO Plain"],
    ];
    const { warnings } = await importText(board, org.join("\n"));
    expect([warnings.length, warnings.at(-1)]).toEqual([5, expect.stringContaining("220 lines")]);
    const { tasks } = await board.ok("details");
    expect(tasks.map(({ title, priority }) => `${priority} ${title}`)).toEqual([
      ...["high Sooner", "medium Clocked", "medium Plain", "low Later"],
    ]);
    expect((await board.ok("get", { task_id: tasks[1].id })).task).toMatchObject({
      context: "Why",
      notes: [{ text: "Note taken on [2027-01-04 Mon]\nAsk Ann" }],
    });
    expect(await importText(board, await exportText(board))).toMatchObject({ unchanged: 4 });
  });

  it("reads JSON as people save it", async () => {
    const board = await openBoard();
    await importText(board, '// Plan\n[{"title": "a", /* why */ "description": "d", "labels": ["x"],},]', "json");
    expect((await board.ok("details")).tasks).toMatchObject([{ title: "a", context: "d", tags: ["x"] }]);
  });

  it.each(["org", "json"])("carries subtasks, tags, assignees and hand-overs through %s", async (format) => {
    const [board, copy] = [await openBoard(), await openBoard()];
    const subtasks = [
      { title: "Store", tags: ["db"] },
      { title: "API", depends_on: ["Store"], tags: ["front-end", "ARCHIVE", "a b"], assignee: "ann/a" },
    ];
    const { task } = await board.ok("create", { title: "Feature", tags: ["q1"], subtasks });
    await board.ok("update", { task_id: task.subtasks[0].id, note: "hit() returns -1" });
    await board.ok("move", { task_id: task.subtasks[0].id, new_status: "done" });
    const text = await exportText(board, format);
    if (format === "org") {
      expect(text.match(/^\*.*/gm)).toEqual([
        ...["* TODO [#B] Feature :q1:", "** DONE [#B] Store", "** TODO [#B] API :front_end:ARCHIVE_:a_b:"],
      ]);
    }
    await importText(copy, text, format);
    expect(await copy.all("export", "entries")).toEqual(await board.all("export", "entries"));
    expect(await importText(copy, text, format)).toMatchObject({ unchanged: 3 });
  });

  it("keeps two tasks of one title apart", async () => {
    for (const [text, format] of [
      ["* TODO Test\n* TODO Test", "org"],
      ['[{"title": "Test"}, {"title": "Test"}]', "json"],
    ]) {
      expect(new Set((await readTaskFile(text, format)).entries.map((entry) => entry.id)).size).toBe(2);
    }
  });

  it.each([
    ["org", "* TODO a\n* TODO b\n:PROPERTIES:\n:X: 1", /line 2.*no :END:/],
    ["org", "* TODO a\n:PROPERTIES:\n:KAIROS_DATA: {\n:END:", /line 1.*no longer JSON/],
    ["org", `* TODO a\n* TODO ${"x".repeat(501)}`, /line 2: title.*500/],
    ["org", "* TODO a\n:PROPERTIES:\n:KAIROS_ID: x\n:END:\n".repeat(2), /line 5 has the same id.*line 1/],
    ["org", "* TODO a\n:PROPERTIES:\n:KAIROS_ID: x\n:KAIROS_DEPENDS_ON: x\n:END:", /cycle: x → x/],
    ["org", Array.from({ length: 40 }, (_, n) => `${"*".repeat(n + 1)} h`).join("\n"), /nested over 32/],
    ["json", "* TODO a", /not JSON.*--format org/],
    ["json", '{"todo": []}', /list of tasks.*`kairos import`/],
    ["json", '[{"title": "a", "anchors": ["src/a.py"]}]', /Task 1: anchors.0: .*task update --anchors/],
    ["json", '[{"title": "a"}, {"title": "b", "status": "paused"}]', /Task 2: status/],
  ])("refuses a faulty %s file by place and cause (%#)", async (format, text, message) => {
    await expect(readTaskFile(text, format)).rejects.toThrow(message);
  });

  it.each(["org", "json"])("carries any title, context and note through %s unchanged", async (format) => {
    const [board, copy] = [await openBoard(), await openBoard()];
    const filled = trickyText.filter((text) => text.trim() !== "");
    for (const [title, context, note] of fc.sample(fc.tuple(filled, trickyText, filled), { ...SEED, numRuns: 100 })) {
      await board.ok("update", { task_id: await board.add(title, { context }), note });
    }
    const text = await exportText(board, format);
    expect(text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    if (format === "org") expect(text.match(/^\*+ /gm)).toHaveLength(100);
    expect(await importText(copy, text, format)).toMatchObject({ created: 100 });
    expect(await copy.all("export", "entries")).toEqual(await board.all("export", "entries"));
  });

  it("reads any text as Org, or refuses it with a reason", async () => {
    const lines = fc.array(fc.tuple(fc.constantFrom("", "* ", "** TODO ", "*** "), trickyText), { maxLength: 10 });
    await fc.assert(
      fc.asyncProperty(lines, async (parts) => {
        try {
          const { entries } = await readTaskFile(parts.map((part) => part.join("")).join("\n"), "org");
          expect(entries).toBeInstanceOf(Array);
        } catch (error) {
          expect(error).toBeInstanceOf(HiveError);
        }
      }),
      SEED,
    );
  });
});
