import { isDefinition } from "../../../model/code.ts";
import { groupBy } from "../../../model/lists.ts";
import type { ListedLine } from "../../../tools/code/line-text.ts";
import type { search } from "../../../tools/code/search.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import { count, traceTerm } from "../format.ts";
import type { Marker } from "../marks.ts";
import { useVisit } from "../visit.ts";
import type { Html, Wrapping } from "./html.ts";

type SearchHit = ResultOf<typeof search>["hits"][number];

function Marked({ text, mark }: { text: string; mark: Marker }): Html {
  return <>{mark(text).map((piece) => (piece.marked ? <mark>{piece.text}</mark> : piece.text))}</>;
}

interface LineProps {
  href: string;
  number?: number;
  /** A hit's own heading leads to the same place, so the keyboard may skip its lines. */
  skipped?: boolean;
}

export function LineLink({ href, number, skipped, children }: Wrapping<LineProps>): Html {
  return (
    <a class="line" tabindex={skipped ? -1 : undefined} href={href}>
      <span>{number}</span>
      {children}
    </a>
  );
}

/** A span that was found. `lines` stand in for its snippet. */
export function Hit({ hit, mark, lines, children }: Wrapping<{ hit: SearchHit; mark: Marker; lines?: Html }>): Html {
  const visit = useVisit().inProject(hit.project);
  const { source_path: path, start_line, end_line } = hit.provenance;
  const isNamed = isDefinition({ kind: hit.span_kind });
  const term = traceTerm(hit.span_id, path, hit.qualified_name);
  return (
    <li class="panel hit">
      <header>
        {hit.project && <span class="tag">{hit.project}</span>}
        <a class="grow" href={`${visit.toSource(path, start_line)}-L${end_line}`}>
          {hit.qualified_name && (
            <strong>
              <Marked text={hit.qualified_name} mark={mark} />{" "}
            </strong>
          )}
          <span class="muted">{path}</span>
        </a>
        {isNamed && (
          <>
            <span class="tag">{hit.span_kind}</span>
            <a href={visit.to("references", { term })}>References</a>
            <a href={visit.to("trace", { term })}>Trace</a>
          </>
        )}
      </header>
      {lines ??
        hit.snippet.split("\n").map((line, index) => (
          <LineLink href={visit.toSource(path, hit.snippet_lines[index])} number={hit.snippet_lines[index]} skipped>
            <code>
              <Marked text={line} mark={mark} />
            </code>
          </LineLink>
        ))}
      {children}
    </li>
  );
}

interface LinesProps<Line> {
  lines: Line[];
  mark: Marker;
  /** What to say at the end of a line. */
  noteOf?: (line: Line) => Html;
}

function LinesOfFile<Line extends ListedLine>({ lines, mark, noteOf }: LinesProps<Line>): Html {
  const [{ project, source_path: path }] = lines as [Line];
  const visit = useVisit().inProject(project);
  return (
    <li class="panel hit">
      <header>
        {project && <span class="tag">{project}</span>}
        <a class="grow" href={visit.toSource(path)}>
          <strong>{path}</strong>
        </a>
        {count(lines.length, "line")}
      </header>
      {lines.map((found, index) => (
        <>
          {found.within !== lines[index - 1]?.within && <p class="within">{found.within ?? "Top level"}</p>}
          <LineLink href={visit.toSource(path, found.line)} number={found.line}>
            <code>
              <Marked text={found.text} mark={mark} />
            </code>
            {noteOf?.(found)}
          </LineLink>
        </>
      ))}
    </li>
  );
}

/** Lines that were found, by file, each under the definition that it is in. */
export function LinesByFile<Line extends ListedLine>({ lines, ...rest }: LinesProps<Line>): Html {
  const files = groupBy(lines, ({ project = "", source_path }) => `${project} ${source_path}`);
  return (
    <ol class="stack">
      {[...files.values()].map((inFile) => (
        <LinesOfFile lines={inFile} {...rest} />
      ))}
    </ol>
  );
}
