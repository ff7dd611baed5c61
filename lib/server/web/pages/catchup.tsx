import { Hono } from "hono";
import type { BriefAnchor, BriefMemory, BriefTask, Recommendation } from "../../../board/briefing.ts";
import { catchup } from "../../../tools/memory/catchup.ts";
import type { AppEnv } from "../../http/env.ts";
import { anchorLabel } from "../format.ts";
import { unlessUnchanged } from "../live.ts";
import { AnchorState } from "../parts/anchors.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Holder, TaskRow } from "../parts/tasks.tsx";
import { Copyable, Empty, Panel, Until, When } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

/** A panel that is left out when it would be empty. */
function Section({ title, rows, style = "rows" }: { title: string; rows: Html[]; style?: string }): Html | null {
  if (rows.length === 0) return null;
  return (
    <Panel title={title}>
      <ul class={style}>{rows}</ul>
    </Panel>
  );
}

function taskRow(task: BriefTask): Html {
  return (
    <TaskRow task={task}>
      {task.holder && <Holder name={task.holder} lapsed={task.lapsed} />}
      {task.waiting && <span class="tag warn">Waits for an answer</span>}
      {task.age_days && <span class="muted">{task.age_days}d old</span>}
      {task.expires_at && <Until at={task.expires_at} />}
    </TaskRow>
  );
}

function Remembered({ id, content, created_by, created_at }: BriefMemory): Html {
  return (
    <li>
      <a class="prose" href={useVisit().to("memory", { id })}>
        {content}
      </a>
      <p class="byline">
        {created_by} · <When at={created_at} />
      </p>
    </li>
  );
}

function memoryRow(memory: BriefMemory): Html {
  return <Remembered {...memory} />;
}

function ChangedAnchor({ id, title, path, name, state, moved_to }: BriefAnchor): Html {
  const visit = useVisit();
  return (
    <li>
      <a href={id.startsWith("m_") ? visit.to("memory", { id }) : visit.toTask(id)}>{title}</a>
      <p class="anchor">
        {anchorLabel({ path, name })} <AnchorState state={state} /> {moved_to && `now at ${moved_to}`}
      </p>
    </li>
  );
}

function StartingPoint({ task }: { task: Recommendation | null }): Html {
  const visit = useVisit();
  if (!task) {
    return (
      <Empty icon="catchup" title="No task is free to start">
        <p>
          Add one to <a href={visit.to("board")}>the board</a>, and the next agent to catch up will be sent to it.
        </p>
      </Empty>
    );
  }
  return (
    <section class="callout">
      <h2>Recommended starting point</h2>
      <a class="headline" href={visit.toTask(task.id)}>
        {task.title}
      </a>
      <p>{task.reason}</p>
    </section>
  );
}

export const catchupPage = new Hono<AppEnv>().get("/catchup", unlessUnchanged, async (c) => {
  const briefing = await c.var.visit.call(catchup);
  const expired = briefing.expired.map(({ id, title }) => (
    <li>
      <a href={c.var.visit.toTask(id)}>{title}</a>
    </li>
  ));
  const anchors = briefing.changed_anchors.map((anchor) => <ChangedAnchor {...anchor} />);
  const questions = briefing.questions.map(({ task_id, text }) => (
    <li>
      <a href={c.var.visit.toTask(task_id)}>{text}</a>
    </li>
  ));
  return page(
    c,
    { title: "Catchup", live: true },
    <>
      <StartingPoint task={briefing.recommended} />
      <div class="halves">
        <div class="stack">
          <Section title="Open questions" rows={questions} />
          <Section title="In progress" rows={briefing.in_progress.map(taskRow)} />
          <Section title="In review" rows={briefing.review.map(taskRow)} />
          <Section title="Ready to start" rows={briefing.ready.map(taskRow)} />
          <Section title="Stale" rows={briefing.stale.map(taskRow)} />
          <Section title="Expiring within 48 hours" rows={briefing.expiring.map(taskRow)} />
          <Section title="Expired unfinished" rows={expired} />
        </div>
        <div class="stack">
          <Section title="Anchored code that changed" style="entries" rows={anchors} />
          <Section title="Recent sessions" style="entries" rows={briefing.summaries.map(memoryRow)} />
          <Section title="Decisions" style="entries" rows={briefing.decisions.map(memoryRow)} />
          <Section title="Conventions" style="entries" rows={briefing.conventions.map(memoryRow)} />
          <Section title="Axioms" style="entries" rows={briefing.axioms.map(memoryRow)} />
        </div>
      </div>
      {briefing.truncated && <p class="muted">A briefing is kept short. The board and memory have the rest.</p>}
      <details class="panel" id="markdown">
        <summary>As an agent reads it</summary>
        <Copyable label="the briefing" text={briefing.markdown} />
      </details>
    </>,
  );
});
