import { Hono } from "hono";
import { HiveError, unwrap } from "../../../model/errors.ts";
import { clip } from "../../../model/text.ts";
import type { EntryView } from "../../../tools/memory/entry-view.ts";
import { memoryAdd } from "../../../tools/memory/memory-add.ts";
import { memoryList } from "../../../tools/memory/memory-list.ts";
import { memoryUpdate } from "../../../tools/memory/memory-update.ts";
import type { AppEnv, RequestContext } from "../../http/env.ts";
import { anchorEdits, done, edited, isClash, listOf } from "../forms.ts";
import { dialogPage } from "../parts/layout.tsx";
import { DeleteMemory, EditMemory, NewMemory } from "../parts/memory-dialogs.tsx";
import type { Visit } from "../visit.ts";

/** Of an entry that a notice mentions. */
const MENTION_CHARS = 80;

async function storedEntry(visit: Visit, id: string): Promise<EntryView> {
  const [entry] = (await visit.call(memoryList, { id })).entries;
  if (!entry) throw new HiveError("not_found", "That is no longer in memory.");
  return entry;
}

async function editDialog(c: RequestContext, id: string): Promise<Response> {
  return dialogPage(c, "Memory", <EditMemory entry={await storedEntry(c.var.visit, id)} />);
}

/** The dialogs and forms that change memory. */
export const memoryForms = new Hono<AppEnv>()
  .get("/memory/new", async (c) => {
    const { visit } = c.var;
    const { supersedes } = visit.query;
    return dialogPage(
      c,
      "Memory",
      <NewMemory replaces={supersedes ? await storedEntry(visit, supersedes) : undefined} />,
    );
  })

  .post("/memory", async (c) => {
    const { visit } = c.var;
    const { type, content, tags, duration, supersedes, anchors } = visit.form;
    const given = { type, content, tags, duration, supersedes, anchors: listOf(anchors) };
    const { merged, similar } = await visit.call(memoryAdd, given);
    const alike = similar.map((other) => ` Check it against “${clip(other.content, MENTION_CHARS)}”.`);
    const news = merged ? "That was known already, so the two were merged." : `Remembered.${alike.join("")}`;
    return done(c, visit.to("memory"), news);
  })

  .get("/memory/:id/edit", (c) => editDialog(c, c.req.param("id")))

  .post("/memory/:id", async (c) => {
    const { visit } = c.var;
    const id = c.req.param("id");
    const { content, tags, duration } = edited(visit.form);
    const edits = { content, tags, duration, ...anchorEdits(visit.form) };
    const outcome = await visit.attempt(memoryUpdate, { id, revision: visit.form.revision, ...edits });
    visit.clashed = isClash(outcome);
    if (visit.clashed) return editDialog(c, id);
    unwrap(outcome);
    return done(c, visit.to("memory"), "Saved.");
  })

  .get("/memory/:id/delete", async (c) =>
    dialogPage(c, "Memory", <DeleteMemory entry={await storedEntry(c.var.visit, c.req.param("id"))} />),
  )

  .post("/memory/:id/delete", async (c) => {
    const { visit } = c.var;
    const outcome = await visit.attempt(memoryUpdate, {
      id: c.req.param("id"),
      delete: true,
      revision: visit.form.revision,
    });
    if (isClash(outcome)) throw new HiveError("conflict", "Someone else has just edited this, so it was not deleted.");
    unwrap(outcome);
    return done(c, visit.to("memory"), "Deleted.");
  });
