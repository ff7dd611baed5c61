import { Hono } from "hono";
import { formatOf } from "../../../model/formats.ts";
import { groupBy } from "../../../model/lists.ts";
import { refList } from "../../../tools/admin/refs.ts";
import { changes } from "../../../tools/changes/changes.ts";
import type { ChangedFile, ChangedSymbol } from "../../../tools/changes/code-report.ts";
import type { AppEnv } from "../../http/env.ts";
import { type Diff, diffOf } from "../diff.ts";
import { count } from "../format.ts";
import { unlessUnchanged } from "../live.ts";
import { ChangeTag, DiffView } from "../parts/changes.tsx";
import { type Changes, Consequences, type Reported, sourceOf, Verdict } from "../parts/consequences.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { RefMenu } from "../parts/refs.tsx";
import { Commit, Empty, More } from "../parts/text.tsx";
import { useVisit, type Visit } from "../visit.ts";
import { workInProgressPage } from "./work-in-progress.tsx";

/** The lines of patches on one page, and of one file among others. A file's own page is a link away. */
const LINES_PER_PAGE = 10_000;
const LINES_PER_FILE = 400;

/** "See all" shows so many pages of these lists as one. */
const PAGES_JOINED = 5;
const LISTS = ["files", "symbols", "dangling", "affected", "tests", "overlaps"] as const;

const PRIVATE = "This is someone's work in progress. Its text is private, so only paths and names are shown.";

function Definition({ report, symbol }: { report: Reported; symbol: ChangedSymbol }): Html {
  const { qualified_name, source_path, change, start_line, previous_name, signature_changed } = symbol;
  const name = <strong class="mono">{qualified_name}</strong>;
  return (
    <li>
      <ChangeTag change={change} />
      {change === "removed" ? name : <a href={sourceOf(useVisit(), report, source_path, start_line)}>{name}</a>}
      {previous_name && previous_name !== qualified_name && <span class="muted">was {previous_name}</span>}
      {signature_changed && <span class="tag warn">signature changed</span>}
    </li>
  );
}

interface FileProps {
  report: Reported;
  file: ChangedFile;
  symbols: ChangedSymbol[];
  diff?: Diff;
}

function File({ report, file: { source_path: path, change, previous_path }, symbols, diff }: FileProps): Html {
  const visit = useVisit();
  const name = <strong>{path}</strong>;
  const hasSource = change !== "removed" && !report.isPrivate;
  const isAlone = visit.query.path === path;
  const ownPage = visit.here({ path, cursor: "", lists: "" });
  return (
    <section class="panel changed-file" id={`file-${path}`}>
      <header>
        <h2 class="grow">{hasSource ? <a href={visit.toSource(path)}>{name}</a> : name}</h2>
        {previous_path && `was ${previous_path}`}
        <ChangeTag change={change} />
      </header>
      <ul class="definitions">
        {symbols.map((symbol) => (
          <Definition report={report} symbol={symbol} />
        ))}
      </ul>
      {diff && <DiffView diff={diff} />}
      {!diff && !report.isPrivate && <More href={ownPage}>Show the diff</More>}
      {diff && diff.left_out > 0 && !isAlone && <More href={ownPage}>{count(diff.left_out, "more line")}</More>}
      {diff && diff.left_out > 0 && isAlone && (
        <p class="vacant">
          <code>kairos changes --diff</code> has the other {count(diff.left_out, "line")}.
        </p>
      )}
    </section>
  );
}

async function filesOf(report: Reported): Promise<Html[]> {
  const { files, symbols } = report.found;
  const symbolsByPath = groupBy(symbols, ({ source_path }) => source_path);
  const shown: Html[] = [];
  let room = LINES_PER_PAGE;
  for (const file of files as ChangedFile[]) {
    const { source_path: path, patch } = file;
    const most = files.length === 1 ? room : Math.min(room, LINES_PER_FILE);
    const diff =
      patch !== undefined && room > 0 ? await diffOf(patch, formatOf(path)?.language ?? "", most) : undefined;
    room -= diff?.hunks.flat().length ?? 0;
    shown.push(<File report={report} file={file} symbols={symbolsByPath.get(path) ?? []} diff={diff} />);
  }
  return shown;
}

/** A later page of patches has nothing else. */
function hasVerdict(found: Changes): boolean {
  return "verdict" in found && found.totals.files > 0;
}

async function changeOf(visit: Visit, report: Reported): Promise<Html> {
  const { found } = report;
  const { path, ref } = visit.query;
  return (
    <div class="change">
      {hasVerdict(found) && <Consequences {...report} />}
      <div class="stack">
        {path && found.files.length === 0 && <p class="vacant">{`${path} has not changed on ${ref}.`}</p>}
        {await filesOf(report)}
        {path && <More href={visit.here({ path: "", cursor: "" })}>Show every file</More>}
        {found.cursor && <More href={visit.here({ cursor: found.cursor })}>The next part</More>}
      </div>
    </div>
  );
}

async function withLaterPages(visit: Visit, first: Changes): Promise<Changes> {
  const all = { ...first };
  for (let pages = 1; all.cursor && pages < PAGES_JOINED; pages++) {
    const next = (await visit.call(changes, { base: visit.query.base, cursor: all.cursor })) as Changes;
    for (const list of LISTS) Object.assign(all, { [list]: [...all[list], ...next[list]] });
    all.cursor = next.cursor;
  }
  return all;
}

/** What one ref changes. Without one, or for the default ref as it was committed, this shows them all. */
export const changesPage = new Hono<AppEnv>().get("/changes", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { ref, base, cursor, path, lists } = visit.query;
  const { refs, default_ref } = await visit.call(refList);
  if (refs.length === 0) return page(c, { title: "Changes", live: true }, <NothingIndexed />);
  if (!base && !ref) return workInProgressPage(c);

  const isPrivate = refs.some((listed) => listed.name === ref && listed.private);
  const first = (await visit.call(changes, { base, cursor, path, diff: !isPrivate && !lists })) as Changes;
  const found = lists ? await withLaterPages(visit, first) : first;
  const isUnchanged = found.totals.files === 0 && !path;
  if (!base && ref === default_ref && !found.dirty) {
    visit.warnings.clear();
    return workInProgressPage(c);
  }
  if (isPrivate) visit.warnings.add(PRIVATE);
  if (found.affected.some(({ project }) => project)) await visit.readDefaultRefs();
  const heading = (
    <>
      <a href={visit.to("changes", { ref: "" })}>Changes</a> <span class="muted">/</span> {found.ref}
    </>
  );
  const actions = <RefMenu current={found.ref} refs={refs} withPrivate />;
  const report = { found, isPrivate, defaultRef: default_ref ?? undefined };
  const lead = hasVerdict(found) && <Verdict {...report} />;
  return page(
    c,
    { title: `Changes on ${found.ref}`, heading, actions, lead, wide: true, live: true },
    <>
      <p class="muted">
        {count(found.totals.files, "file")}, from {found.base.ref ?? `where it left ${default_ref}`}{" "}
        <Commit commit={found.base.commit} /> to {found.ref} <Commit commit={found.commit} dirty={found.dirty} />
      </p>
      {isUnchanged ? <Empty icon="branch" title="This ref changes nothing" /> : await changeOf(visit, report)}
    </>,
  );
});
