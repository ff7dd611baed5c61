import { kanbanUpdate } from "../../../tools/board/kanban-update.ts";
import type { NoteView, QuestionView } from "../../../tools/board/task-view.ts";
import { useVisit } from "../visit.ts";
import { Field, Form } from "./controls.tsx";
import { Opens } from "./dialog.tsx";
import type { Html } from "./html.ts";
import { When } from "./text.tsx";

/** `of` is the task that it can be removed from here. */
export function Note({ note, of }: { note: NoteView; of?: string }): Html {
  const visit = useVisit();
  const { id, role, agent, created_at, text } = note;
  return (
    <li>
      <div class="byline">
        <strong class="clip">{agent}</strong> {role && <span class="tag">{role}</span>}
        <span class="grow">
          <When at={created_at} />
        </span>
        {of && visit.may(kanbanUpdate) && (
          <Opens href={visit.toTask(of, "notes/remove")} query={{ note: id }} class="quiet">
            Remove
          </Opens>
        )}
      </div>
      <p class="prose">{text}</p>
    </li>
  );
}

/** An open question, with a box to answer it in. `title` is for a page that is not the task's own. */
export function Question({ question }: { question: QuestionView & { task_id: string; title?: string } }): Html {
  const visit = useVisit();
  const { id, task_id, title, from, to, asked_at, text } = question;
  const values = { question_id: id, attempt: crypto.randomUUID(), next: visit.here() };
  return (
    <li id={`question-${id}`}>
      <p class="byline">
        <strong class="clip">{from}</strong> asks {to ? <strong class="clip">{to}</strong> : "the team's people"}
        {title && [" on ", <a href={visit.toTask(task_id)}>{title}</a>]} <When at={asked_at} />
      </p>
      <p class="prose">{text}</p>
      {visit.may(kanbanUpdate) && (
        <Form action={visit.toTask(task_id, "answer")} values={values} draft={`answer ${id}`} class="answer">
          <Field label="Your answer" name="answer" rows={2} required />
          <button type="submit">Answer</button>
        </Form>
      )}
    </li>
  );
}
