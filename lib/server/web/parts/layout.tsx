import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ERROR_STATUS } from "../../../model/errors.ts";
import type { RequestContext } from "../../http/env.ts";
import { assetPath } from "../assets.ts";
import { takeCookie } from "../cookies.ts";
import { CurrentVisit } from "../visit.ts";
import { warningsForPeople } from "../wording.ts";
import { FileFinder } from "./finder.tsx";
import type { Html, Wrapping } from "./html.ts";
import { Sidebar } from "./sidebar.tsx";
import { Banner } from "./text.tsx";

export function Document({ title, children }: Wrapping<{ title: string }>): Html {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta name="color-scheme" content="light dark" />
          <title>{`${title} · Kairos Hive`}</title>
          <link rel="icon" href={assetPath("icon.svg")} />
          <link rel="stylesheet" href={assetPath("app.css")} />
          <script type="module" src={assetPath("app.js")} />
        </head>
        <body>{children}</body>
      </html>
    </>
  );
}

export interface Frame {
  title: string;
  /** Stands in for the title at the top of the page. */
  heading?: Child;
  actions?: Child;
  /** What must be read first. It stands above the warnings. */
  lead?: Child;
  /** Takes the window's whole width, in place of a column that is easy to read. */
  wide?: boolean;
  /** The script keeps the whole page up to date. Its route should start with `unlessUnchanged`. */
  live?: boolean;
  /** The page's `BlankDialog`s. */
  dialogs?: Child;
  status?: ContentfulStatusCode;
}

/** Answers with a signed-in page. */
export function page(c: RequestContext, frame: Frame, content: Child): Response | Promise<Response> {
  const { visit } = c.var;
  const { title, heading = title, actions, lead, wide, live, dialogs, status } = frame;
  // A refresh in one tab must not take the notice that another is about to show.
  const notice = c.req.header("if-none-match") ? undefined : takeCookie(c, "notice");
  return c.html(
    <CurrentVisit.Provider value={visit}>
      <Document title={visit.project ? `${title} · ${visit.project}` : title}>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <Sidebar />
        <main id="main" tabindex={-1} data-live={live}>
          <header class="top">
            <h1>{heading}</h1>
            {actions && <div class="row">{actions}</div>}
          </header>
          <div class={wide ? "content wide" : "content"}>
            {lead}
            {warningsForPeople(visit.warnings).map((warning) => (
              <Banner text={warning} />
            ))}
            {content}
          </div>
        </main>
        <div id="blank-dialogs">
          {dialogs}
          {visit.project && <FileFinder />}
        </div>
        <div class="notices" role="status">
          <p id="stale" />
          <p id="notice">{notice}</p>
        </div>
      </Document>
    </CurrentVisit.Provider>,
    status,
  );
}

/** Answers with a page that holds nothing but a dialog. After a clash, that is a refusal. */
export function dialogPage(c: RequestContext, title: string, dialog: Child): Response | Promise<Response> {
  return page(c, { title, status: c.var.visit.clashed ? ERROR_STATUS.conflict : undefined }, dialog);
}
