import { Hono } from "hono";
import { groupBy } from "../../../model/lists.ts";
import { refList } from "../../../tools/admin/refs.ts";
import { changeDiff } from "../../../tools/changes/change-diff.ts";
import { changes } from "../../../tools/changes/changes.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv } from "../../http/env.ts";
import { type Diff, diffOf } from "../diff.ts";
import { count } from "../format.ts";
import { unlessUnchanged } from "../live.ts";
import { Anchored } from "../parts/anchored.tsx";
import { ChangeTag, DiffView } from "../parts/changes.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { RefMenu } from "../parts/refs.tsx";
import { Commit, Empty, More, Panel, When } from "../parts/text.tsx";
import { useVisit, type Visit } from "../visit.ts";
import { workInProgressPage } from "./work-in-progress.tsx";

/** Each costs a few reads. Any other file is a link away. */
const FILES_DIFFED = 12;

type Changes = ResultOf<typeof changes>;
type ChangedSymbol = Changes["symbols"][number];

/** What is known of a changed definition: from the list of changes, from its file's diff, or from both. */
interface Shown extends Partial<Omit<ChangedSymbol, "change">> {
  change: string;
  diff?: Diff;
}

async function withDiffs(visit: Visit, path: string, listed: ChangedSymbol[]): Promise<Shown[]> {
  const { definitions, language = "" } = await visit.call(changeDiff, { path, base: visit.query.base });
  return Promise.all(
    definitions.map(async ({ qualified_name, change, before, after }) => ({
      ...listed.find((symbol) => symbol.qualified_name === qualified_name),
      ...{ qualified_name, change, start_line: after?.start_line },
      diff: await diffOf(before, after, language),
    })),
  );
}

function Definition({ path, shown }: { path: string; shown: Shown }): Html {
  const { qualified_name, change, start_line, previous_name, signature_changed, diff } = shown;
  const name = <strong class="mono">{qualified_name}</strong>;
  return (
    <div class="definition">
      <header>
        <ChangeTag change={change} />
        {change === "removed" ? name : <a href={useVisit().toSource(path, start_line)}>{name}</a>}
        {previous_name && previous_name !== qualified_name && <span class="muted">was {previous_name}</span>}
        {signature_changed && <span class="tag warn">signature changed</span>}
      </header>
      {diff && <DiffView diff={diff} />}
    </div>
  );
}

interface FileProps {
  path: string;
  file?: Changes["files"][number];
  definitions: Shown[];
  /** Whether `definitions` is all of them, with their diffs. */
  isWhole: boolean;
}

function File({ path, file, definitions, isWhole }: FileProps): Html {
  const visit = useVisit();
  const name = <strong>{path}</strong>;
  return (
    <section class="panel changed-file" id={`file-${path}`}>
      <header>
        <h2 class="grow">{file?.change === "removed" ? name : <a href={visit.toSource(path)}>{name}</a>}</h2>
        {file?.previous_path && `was ${file.previous_path}`}
        {file && <ChangeTag change={file.change} />}
      </header>
      {definitions.map((shown) => (
        <Definition path={path} shown={shown} />
      ))}
      {isWhole && definitions.length === 0 && <p class="vacant">No definition in it changed.</p>}
      {!isWhole && <More href={visit.here({ path })}>Show the diff</More>}
    </section>
  );
}

interface ListProps {
  title: string;
  total: number;
  rows: Html[];
  /** What to say when there are none. Without it, an empty list is left out. */
  none?: string;
}

function List({ title, total, rows, none }: ListProps): Html | null {
  if (total === 0 && !none) return null;
  return (
    <Panel title={title} aside={rows.length < total ? `${count(rows.length)} of ${count(total)}` : count(total)}>
      {total === 0 ? <p class="vacant">{none}</p> : <ul class="entries">{rows}</ul>}
    </Panel>
  );
}

function Consequences({ found }: { found: Changes }): Html {
  const visit = useVisit();
  const guess = (confidence: string): Html | false => confidence === "by_name" && <span class="tag warn">by name</span>;
  const dangling = found.dangling.map(({ source_path, line, name, confidence }) => (
    <li>
      <a href={visit.toSource(source_path, line)}>{`${source_path}:${line}`}</a>
      <p class="muted">
        still uses <code>{name}</code> {guess(confidence)}
      </p>
    </li>
  ));
  const overlaps = found.overlaps.map(({ ref, qualified_name, writer, since }) => (
    <li>
      <span class="mono">{qualified_name}</span>
      <p class="muted">
        also changed by {writer} on <a href={visit.to("changes", { ref })}>{ref}</a>, <When at={since} />
      </p>
    </li>
  ));
  const tests = found.tests.map(({ source_path, reason }) => (
    <li>
      <a href={visit.toSource(source_path)}>{source_path}</a>
      <p class="muted">{reason}</p>
    </li>
  ));
  const affected = found.affected.map(({ project, qualified_name, source_path, line, via, confidence }) => (
    <li>
      <a class="mono" href={visit.inProject(project).toSource(source_path, line)}>
        {qualified_name}
      </a>
      <p class="muted">
        in {project && `${project}: `}
        {source_path}, through <code>{via}</code> {guess(confidence)}
      </p>
    </li>
  ));
  const { totals } = found;
  return (
    <div class="stack consequences">
      <List title="Dangling uses" total={totals.dangling} rows={dangling} none="None were found." />
      <List
        title="Overlaps"
        total={totals.overlaps}
        rows={overlaps}
        none="No other ref changes the same definitions."
      />
      <List title="Tests to run" total={totals.tests} rows={tests} none="No test was found that reaches this change." />
      <List title="Affected code" total={totals.affected} rows={affected} />
      <Anchored tasks={found.tasks} memories={found.memory} />
    </div>
  );
}

/** The lists of files and of symbols are cut separately, so either may name a file that the other lacks. */
function filesOf(visit: Visit, { files, symbols, totals }: Changes): Promise<Html[]> {
  const { path: only } = visit.query;
  const symbolsByPath = groupBy(symbols, ({ source_path }) => source_path);
  const paths = only ? [only] : [...new Set([...files, ...symbols].map(({ source_path }) => source_path))];
  const diffed = only ? paths : [...symbolsByPath.keys()].slice(0, FILES_DIFFED);
  return Promise.all(
    paths.map(async (path) => {
      const listed = symbolsByPath.get(path) ?? [];
      const isDiffed = diffed.includes(path);
      return (
        <File
          path={path}
          file={files.find(({ source_path }) => source_path === path)}
          definitions={isDiffed ? await withDiffs(visit, path, listed) : listed}
          isWhole={isDiffed || (listed.length === 0 && symbols.length === totals.symbols)}
        />
      );
    }),
  );
}

/** What one ref changes. The default ref changes nothing, so without another this shows them all. */
export const changesPage = new Hono<AppEnv>().get("/changes", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { ref, base, cursor, path } = visit.query;
  const { refs, default_ref } = await visit.call(refList);
  if (refs.length === 0) return page(c, { title: "Changes", live: true }, <NothingIndexed />);
  if (!base && (!ref || ref === default_ref)) return workInProgressPage(c);

  const found = await visit.call(changes, { base, cursor });
  const heading = (
    <>
      <a href={visit.to("changes", { ref: "" })}>Changes</a> <span class="muted">/</span> {found.ref}
    </>
  );
  return page(
    c,
    {
      title: `Changes on ${found.ref}`,
      heading,
      actions: <RefMenu current={found.ref} refs={refs} />,
      wide: true,
      live: true,
    },
    <>
      <p class="muted">
        {count(found.totals.symbols, "definition")} in {count(found.totals.files, "file")}, from{" "}
        {found.base.ref ?? `where it left ${default_ref}`} <Commit commit={found.base.commit} /> to {found.ref}{" "}
        <Commit commit={found.commit} dirty={found.dirty} />
      </p>
      {found.totals.files === 0 ? (
        <Empty icon="branch" title="This ref changes nothing" />
      ) : (
        <div class="change">
          <Consequences found={found} />
          <div class="stack">
            {await filesOf(visit, found)}
            {path && <More href={visit.here({ path: "" })}>Show every file</More>}
            {found.cursor && <More href={visit.here({ cursor: found.cursor, path: "" })}>The next part</More>}
          </div>
        </div>
      )}
    </>,
  );
});
