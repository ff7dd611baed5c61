import { Hono } from "hono";
import type { FolderEntry } from "../../../model/code.ts";
import { refList } from "../../../tools/admin/refs.ts";
import { kanbanCreate } from "../../../tools/board/kanban-create.ts";
import { type Browsed, type BrowsedFile, browse, LINES_PER_PAGE } from "../../../tools/code/browse.ts";
import type { AppEnv } from "../../http/env.ts";
import { count, fileSize } from "../format.ts";
import { highlight } from "../highlight.ts";
import { Anchored } from "../parts/anchored.tsx";
import { Opens } from "../parts/dialog.tsx";
import { NothingIndexed } from "../parts/getting-started.tsx";
import type { Html } from "../parts/html.ts";
import { Icon } from "../parts/icon.tsx";
import { page } from "../parts/layout.tsx";
import { Listing } from "../parts/listing.tsx";
import { RefMenu } from "../parts/refs.tsx";
import { Banner, Commit, Empty, More } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

/** The style sheet indents no further. */
const DEEPEST_INDENT = 3;

function Breadcrumbs({ path }: { path: string }): Html {
  const visit = useVisit();
  const segments = path ? path.split("/") : [];
  return (
    <>
      {[visit.project, ...segments].map((name, depth) =>
        depth === segments.length ? (
          name
        ) : (
          <>
            <a href={visit.toSource(segments.slice(0, depth).join("/"))}>{name}</a> <span class="muted">/</span>{" "}
          </>
        ),
      )}
    </>
  );
}

function Outline({ file }: { file: BrowsedFile }): Html | null {
  if (file.outline.length === 0) return null;
  return (
    <nav class="outline" aria-label="Outline">
      <h2>Outline</h2>
      <div>
        {file.outline.map(({ kind, name, name_line, depth }) => (
          <a href={`#L${name_line}`} data-depth={Math.min(depth, DEEPEST_INDENT)}>
            <span class="clip">{name}</span> <span class="muted">{kind}</span>
          </a>
        ))}
      </div>
    </nav>
  );
}

function File({ browsed, file, lines }: { browsed: Browsed; file: BrowsedFile; lines: string[] }): Html {
  const visit = useVisit();
  const { start_line, line_count, source_link } = file;
  if (file.parse_status === "skipped" && file.line_count === 0) {
    return (
      <Empty icon="file" title="This file is not indexed">
        <p>{file.diagnostics.join(" ")}</p>
      </Empty>
    );
  }
  const isOnForge = !source_link.startsWith(`${visit.visitor.connection.origin}/p/`);
  const facts = [file.language, count(line_count, "line"), fileSize(file.size_bytes)];
  const earlier = visit.here({ cursor: Math.max(0, start_line - 1 - LINES_PER_PAGE) });
  return (
    <div class="file">
      <div
        class="panel listing"
        data-path={file.path}
        data-symbol={visit.to("symbol", { path: file.path, ref: browsed.ref })}
        data-lines={line_count}
        data-lines-per-page={LINES_PER_PAGE}
      >
        <header>
          <span class="muted grow">
            {facts.filter(Boolean).join(" · ")} <Commit {...browsed} />
          </span>
          <a href={visit.to("trace", { term: file.path })}>Trace</a>
          {isOnForge && <a href={source_link}>Open on {new URL(source_link).host}</a>}
        </header>
        {file.diagnostics.map((diagnostic) => (
          <Banner text={diagnostic} />
        ))}
        {start_line > 1 && <More href={earlier}>Earlier lines</More>}
        {line_count === 0 ? (
          <p class="vacant">This file is empty.</p>
        ) : (
          <Listing lines={lines} firstLine={start_line} />
        )}
        {browsed.cursor && <More href={visit.here({ cursor: browsed.cursor })}>Later lines</More>}
      </div>
      <div class="beside">
        <Anchored tasks={browsed.tasks} memories={browsed.memories} finished={browsed.finished} />
        <Outline file={file} />
      </div>
    </div>
  );
}

function Folder({ browsed }: { browsed: Browsed }): Html {
  const visit = useVisit();
  const { path, entries = [], cursor } = browsed;
  const row = ({ name, files, size_bytes }: FolderEntry): Html => {
    const isFolder = name.endsWith("/");
    const bare = isFolder ? name.slice(0, -1) : name;
    return (
      <li>
        <Icon name={isFolder ? "folder" : "file"} />
        <a class="grow" href={visit.toSource(path ? `${path}/${bare}` : bare)}>
          {bare}
        </a>
        <span class="muted">{isFolder ? count(files, "file") : fileSize(size_bytes)}</span>
      </li>
    );
  };
  return (
    <>
      <div class="panel">
        {entries.length === 0 && <p class="vacant">This ref has no files. Check its ignore rules, and ingest again.</p>}
        <ul class="rows">{entries.map(row)}</ul>
        {cursor && <More href={visit.here({ cursor })}>More files</More>}
      </div>
      <Anchored tasks={browsed.tasks} memories={browsed.memories} finished={browsed.finished} />
    </>
  );
}

function Actions({ browsed: { path, ref }, refs }: { browsed: Browsed; refs: { name: string }[] }): Html {
  const visit = useVisit();
  return (
    <>
      {path && visit.may(kanbanCreate) && (
        <Opens id="task-here" href={visit.to("tasks/new")} query={{ anchor: path }}>
          New task here
        </Opens>
      )}
      <Opens href={visit.toSource("")} blank="finder">
        Find a file <kbd>T</kbd>
      </Opens>
      <RefMenu current={ref} refs={refs} />
    </>
  );
}

export const source = new Hono<AppEnv>().on("GET", ["/source", "/source/:path{.*}"], async (c) => {
  const { visit } = c.var;
  const { refs } = await visit.call(refList);
  if (refs.length === 0) return page(c, { title: "Source" }, <NothingIndexed />);
  const browsed = await visit.call(browse, { path: c.req.param("path"), cursor: visit.query.cursor });
  const { path, file } = browsed;
  return page(
    c,
    {
      title: path || "Source",
      heading: <Breadcrumbs path={path} />,
      actions: <Actions browsed={browsed} refs={refs} />,
      wide: file !== undefined,
    },
    file ? (
      <File browsed={browsed} file={file} lines={await highlight(file.lines, file.language)} />
    ) : (
      <Folder browsed={browsed} />
    ),
  );
});
