import type { changes } from "../../../tools/changes/changes.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import { count } from "../format.ts";
import { useVisit, type Visit } from "../visit.ts";
import { Anchored } from "./anchored.tsx";
import { CollisionRow, RefLink } from "./collisions.tsx";
import type { Html } from "./html.ts";
import { Icon } from "./icon.tsx";
import { Holder } from "./tasks.tsx";
import { List, When, WithCode } from "./text.tsx";

export type Changes = Extract<ResultOf<typeof changes>, { verdict: unknown }>;

export interface Reported {
  found: Changes;
  /** Whose text this person may not read. Its links lead to the same files on the default ref. */
  isPrivate: boolean;
  defaultRef?: string;
}

export function sourceOf(visit: Visit, report: Reported, path: string, line?: number): string {
  return report.isPrivate ? visit.toSource(path, 0, report.defaultRef) : visit.toSource(path, line);
}

function Guess({ confidence }: { confidence: string }): Html | null {
  return confidence === "by_name" ? <span class="tag warn">a guess</span> : null;
}

/** With patches, the cursor is theirs. So the rest of the lists is on pages that have none. */
function wholeLists(visit: Visit): string | undefined {
  return visit.query.lists ? undefined : visit.here({ lists: "true", cursor: "", path: "" });
}

function headline({ broken, maybe }: Changes["verdict"]): string {
  const doubts = maybe > 0 ? ` ${count(maybe, "use")} may be broken.` : "";
  return (broken > 0 ? `This breaks ${count(broken, "use")}.` : "No use is broken for sure.") + doubts;
}

/** What a reviewer must know first: what the change breaks, and whose work it runs into. */
export function Verdict(report: Reported): Html {
  const visit = useVisit();
  const { ref, verdict, dangling, overlaps, totals } = report.found;
  const isClean = verdict.broken + verdict.maybe + verdict.unchecked.length === 0;
  const uses = dangling.map(({ source_path, line, name, detail, confidence }) => (
    <li>
      <a class="mono" href={sourceOf(visit, report, source_path, line)}>{`${source_path}:${line}`}</a>
      <span class="grow">
        <WithCode text={`\`${name}\` ${detail}`} />
      </span>
      <Guess confidence={confidence} />
    </li>
  ));
  const collisions = overlaps.map((collision) => (
    <CollisionRow place={collision} on={ref}>
      <RefLink name={collision.ref} /> <Holder name={collision.writer} /> <When at={collision.since} />
    </CollisionRow>
  ));
  return (
    <>
      <section class={`verdict ${verdict.broken > 0 ? "bad" : isClean ? "good" : "warn"}`} aria-label="Verdict">
        <h2>
          <Icon name={isClean ? "done" : "alert"} /> {isClean ? "No use is broken." : headline(verdict)}
        </h2>
        {verdict.unchecked.length > 0 && (
          <p>
            <WithCode text={`Not checked: ${verdict.unchecked.join("; ")}.`} />
          </p>
        )}
        <p>
          {totals.overlaps > 0
            ? `It collides with others' work in ${count(totals.overlaps, "place")}.`
            : "No collision with others' work was found."}
        </p>
      </section>
      <List title="Dangling uses" rows={uses} total={totals.dangling} all={wholeLists(visit)} style="rows" />
      <List title="Overlaps" rows={collisions} total={totals.overlaps} all={wholeLists(visit)} />
    </>
  );
}

export function Consequences(report: Reported): Html {
  const visit = useVisit();
  const { found } = report;
  const tests = found.tests.map(({ source_path, reason }) => (
    <li>
      <a href={sourceOf(visit, report, source_path)}>{source_path}</a>
      <p class="muted">{reason}</p>
    </li>
  ));
  const affected = found.affected.map(({ project, qualified_name, source_path, line, via, confidence }) => (
    <li>
      <a
        class="mono"
        href={
          project ? visit.inProject(project).toSource(source_path, line) : sourceOf(visit, report, source_path, line)
        }
      >
        {qualified_name}
      </a>
      <p class="muted">
        in {project && `${project}: `}
        {source_path}, through <code>{via}</code> <Guess confidence={confidence} />
      </p>
    </li>
  ));
  const [all, none] = [wholeLists(visit), "No test was found that reaches this change."];
  return (
    <div class="stack consequences">
      <Anchored tasks={found.tasks} memories={found.memory} />
      <List title="Tests to run" rows={tests} total={found.totals.tests} all={all} none={none} />
      <List title="Affected code" rows={affected} total={found.totals.affected} all={all} />
    </div>
  );
}
