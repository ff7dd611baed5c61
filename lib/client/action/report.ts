import * as core from "@actions/core";
import { html, raw } from "hono/html";
import type { Ingested } from "../../indexing/upload/ingest.ts";
import { oneLine } from "../../model/text.ts";
import { renderReading } from "../../tools/render.ts";
import { renderCounts } from "../../tools/upload/publish.ts";
import type { JobChanges } from "./changes.ts";

const SKIPPED_FILES_SHOWN = 50;

export type Report = { project?: string; ref?: string; closed?: string[] } & (
  | { outcome: "indexed"; ingested: Ingested; changes?: JobChanges }
  | { outcome: "dropped" }
  | { outcome: "tracked"; task_id: string; change: string }
  | { outcome: "superseded" | "skipped"; reason: string }
);

function headline(report: Report): string {
  const { project, ref } = report;
  if (report.outcome === "dropped") return `Dropped ${project}@${ref}.`;
  if (report.outcome === "tracked") return `The task ${report.task_id} of ${project}: ${report.change}.`;
  if (report.outcome !== "indexed") return `Nothing was indexed. ${report.reason}`;
  return `Indexed ${renderReading({ ...report.ingested, project })}. ${renderCounts(report.ingested)}.`;
}

/** One line of HTML, in which neither tags nor Markdown in a file's or a branch's name take effect. */
async function summaryOf(lines: string[], skipped: Ingested["skipped"], changes?: JobChanges): Promise<string> {
  const items = skipped.slice(0, SKIPPED_FILES_SHOWN).map((file) => html`<li>${file.path}: ${file.reason}</li>`);
  const details = items.length > 0 && html`<details><summary>Skipped files</summary><ul>${items}</ul></details>`;
  const indentOf = (line: string): unknown => raw("&nbsp;".repeat(line.length - line.trimStart().length));
  const rows = changes?.lines.map((line) => html`${indentOf(line)}${line.trimStart()}&#10;`);
  const report = rows && html`<pre>${rows}</pre>`;
  return oneLine(
    String(await html`<h3>Kairos Hive</h3>${lines.map((line) => html`<p>${line}</p>`)}${report}${details}`),
  );
}

/** Writes the step's outputs, its log and the job summary. Files' names stay out of the log, which takes commands. */
export async function publishReport(report: Report): Promise<void> {
  const { outcome, project, ref, closed = [] } = report;
  const { ingested, changes } = report.outcome === "indexed" ? report : {};
  const outputs = { outcome, project, ref, "closed-tasks": closed, tests: changes?.tests };
  for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
  for (const name of ["commit", "total", "new", "changed", "removed"] as const) core.setOutput(name, ingested?.[name]);

  const lines = [headline(report), ...(closed.length > 0 ? [`Finished the tasks ${closed.join(", ")}.`] : [])];
  for (const line of lines) ("reason" in report ? core.notice : core.info)(oneLine(line));
  await core.summary.addRaw(await summaryOf(lines, ingested?.skipped ?? [], changes), true).write();
}
