import { Hono } from "hono";
import { kanbanUpdate } from "../../../tools/board/kanban-update.ts";
import type { AppEnv } from "../../http/env.ts";
import { done, once } from "../forms.ts";
import { Field } from "../parts/controls.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { dialogPage } from "../parts/layout.tsx";

/** The dialogs and forms that write notes, questions and answers on a task. */
export const noteForms = new Hono<AppEnv>()
  .basePath("/tasks/:id")

  .post("/notes", async (c) => {
    const { visit } = c.var;
    const task_id = c.req.param("id");
    await visit.call(kanbanUpdate, once(visit.form, { task_id, note: visit.form.note ?? "" }));
    return done(c, visit.toTask(task_id), "Note added.");
  })

  .get("/notes/remove", (c) => {
    const { visit } = c.var;
    const action = visit.toTask(c.req.param("id"), "notes/remove");
    return dialogPage(
      c,
      "Remove note",
      <Dialog
        title="Remove this note?"
        action={action}
        values={{ note: visit.query.note }}
        submit="Remove note"
        destroys
      >
        <p class="muted">Its text is erased. If it held a secret, change that too: an agent may have read it.</p>
      </Dialog>,
    );
  })

  .post("/notes/remove", async (c) => {
    const { visit } = c.var;
    const task_id = c.req.param("id");
    await visit.call(kanbanUpdate, { task_id, remove_note: visit.form.note });
    return done(c, visit.toTask(task_id), "Note removed.");
  })

  .get("/ask", (c) => {
    const action = c.var.visit.toTask(c.req.param("id"), "ask");
    return dialogPage(
      c,
      "Ask a question",
      <Dialog title="Ask a question" action={action} values={{ attempt: "" }} draft={action} submit="Ask">
        <Field label="Question" name="ask" rows={4} required />
        <Field label="To" name="to" placeholder="A token's name, or token/agent. Empty: the team's people" />
        <p class="muted">The task waits until it is answered.</p>
      </Dialog>,
    );
  })

  .post("/ask", async (c) => {
    const { visit } = c.var;
    const task_id = c.req.param("id");
    const { ask = "", to } = visit.form;
    await visit.call(kanbanUpdate, once(visit.form, { task_id, ask, to: to?.trim() || undefined }));
    return done(c, visit.toTask(task_id), "Asked.");
  })

  .post("/answer", async (c) => {
    const { visit } = c.var;
    const task_id = c.req.param("id");
    const { answer = "", question_id } = visit.form;
    await visit.call(kanbanUpdate, once(visit.form, { task_id, answer, question_id }));
    return done(c, visit.toTask(task_id), "Answered. Whoever asked will be told.");
  });
