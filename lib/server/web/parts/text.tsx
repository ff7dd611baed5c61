import type { Child } from "hono/jsx";
import { count, dateAndTime, shortCommit, timeSpan } from "../format.ts";
import { type Query, useVisit } from "../visit.ts";
import { forPeople } from "../wording.ts";
import type { Html, Wrapping } from "./html.ts";
import { Icon, type IconName } from "./icon.tsx";

/** A sentence in which backticks mark names, commands and arguments. */
export function WithCode({ text }: { text: string }): Html {
  const pieces = text.split(/`([^`]+)`/);
  return <>{pieces.map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

/** What a tool said, reworded for a person. */
export function Message({ text }: { text: string }): Html {
  return <WithCode text={forPeople(text)} />;
}

export function Banner({ text, failed }: { text: string; failed?: boolean }): Html {
  return (
    <p class={failed ? "banner problem" : "banner"} role={failed ? "alert" : undefined}>
      <Icon name="alert" />
      <span>
        <Message text={text} />
      </span>
    </p>
  );
}

/** Stands where there is nothing to show, and says what to do next. */
export function Empty({ icon, title, children }: Wrapping<{ icon: IconName; title: string }>): Html {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Panel({ title, aside, children }: Wrapping<{ title: string; aside?: Child }>): Html {
  return (
    <section class="panel">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

interface ListProps {
  title: string;
  rows: Html[];
  /** How many there are, if `rows` may be only some. */
  total?: number;
  /** The page that has them all. */
  all?: string;
  /** What to say when there are none. Without it, an empty list is left out. */
  none?: string;
  style?: "rows" | "entries";
}

/** A panel that lists things, and says how many there are. */
export function List({ title, rows, total = rows.length, all, none, style = "entries" }: ListProps): Html | null {
  if (total === 0 && !none) return null;
  const isCut = rows.length < total;
  return (
    <Panel title={title} aside={isCut ? `${count(rows.length)} of ${count(total)}` : count(total)}>
      {total === 0 ? <p class="vacant">{none}</p> : <ul class={style}>{rows}</ul>}
      {isCut && all && <More href={all}>See all {count(total)}</More>}
    </Panel>
  );
}

function Time({ at, children }: Wrapping<{ at: string }>): Html {
  return (
    <time datetime={at} title={dateAndTime(at)}>
      {children}
    </time>
  );
}

/** `3h ago`, for what has happened. It may have happened after the request for this page began. */
export function When({ at }: { at: string }): Html {
  const span = timeSpan(useVisit().now - Date.parse(at));
  return <Time at={at}>{span ? `${span} ago` : "just now"}</Time>;
}

/** `2d left`, for a deadline. */
export function Until({ at }: { at: string }): Html {
  const ahead = Date.parse(at) - useVisit().now;
  return ahead > 0 ? <Time at={at}>{timeSpan(ahead) ?? "seconds"} left</Time> : <When at={at} />;
}

export function Commit({ commit, dirty }: { commit: string | null; dirty?: boolean }): Html {
  return (
    <>
      {commit && <span class="mono muted">{shortCommit(commit)}</span>}{" "}
      {dirty && (
        <span class="tag warn" title="Has uncommitted changes: the files are not exactly this commit's">
          dirty
        </span>
      )}
    </>
  );
}

export function Copyable({ text, label }: { text: string; label: string }): Html {
  return (
    <div class="copyable">
      <pre>{text}</pre>
      <button type="button" data-copy aria-label={`Copy ${label}`}>
        Copy
      </button>
    </div>
  );
}

/** Commands to paste. Each is copied alone, since one may ask a question that the next line would answer. */
export function Commands({ lines }: { lines: string[] }): Html {
  return (
    <>
      {lines.map((line) => (
        <Copyable label={`the command ${line}`} text={line} />
      ))}
    </>
  );
}

export function Table({ columns, children }: Wrapping<{ columns: string[] }>): Html {
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** Leads to this page with some of its query changed, and from the start of its list. */
export function Tab({ query, current, children }: Wrapping<{ query: Query; current?: boolean }>): Html {
  return (
    <a href={useVisit().here({ ...query, cursor: "" })} aria-current={current ? "true" : undefined}>
      {children}
    </a>
  );
}

export function More({ href, children }: Wrapping<{ href: string }>): Html {
  return (
    <a class="more" href={href}>
      {children}
    </a>
  );
}
