import { ERROR_STATUS, type ErrorCode, type Failure, messageOf, toFailure } from "../../../model/errors.ts";
import type { RequestContext } from "../../http/env.ts";
import { adviseOn } from "../../http/respond.ts";
import type { Html } from "../parts/html.ts";
import { Document, page } from "../parts/layout.tsx";
import { Empty, Message } from "../parts/text.tsx";
import { projectPage, type Visit } from "../visit.ts";

const TITLES: Record<ErrorCode, string> = {
  invalid: "That cannot be done",
  unauthorized: "You are not signed in",
  forbidden: "That is not allowed",
  not_found: "Not found",
  conflict: "Something else got there first",
  ambiguous: "That could mean several things",
  too_large: "That is too large",
  rate_limited: "Too many requests",
  internal: "Something went wrong",
  unavailable: "The workspace is unavailable",
};

function WayOut({ visit, failure }: { visit: Visit | undefined; failure: Failure }): Html {
  if (visit && failure.is_on_default_ref) {
    return (
      <a class="button" href={visit.here({ ref: "", cursor: "" })} data-keeps-lines>
        Try the default ref
      </a>
    );
  }
  const isSignedOut = failure.code === "unauthorized";
  const start = visit?.project ? projectPage(visit.project) : "/";
  return (
    <a class="button" href={isSignedOut ? "/sign-in" : start}>
      {isSignedOut ? "Sign in" : "Go to the start"}
    </a>
  );
}

export function showError(cause: unknown, c: RequestContext): Response | Promise<Response> {
  const failure = toFailure(cause, (unexpected) =>
    c.var.services.log({ level: "error", event: "page_failed", cause: messageOf(unexpected) }),
  );
  adviseOn(c, failure);
  const { code, error } = failure;
  const status = ERROR_STATUS[code];
  const content = (
    <Empty icon="alert" title={TITLES[code]}>
      <p class="problem">
        <Message text={error} />
      </p>
      {c.req.method === "POST" && <p>Your browser's Back button leads to what you typed.</p>}
      <WayOut visit={c.var.visit} failure={failure} />
    </Empty>
  );
  if (c.var.visit) return page(c, { title: `Error ${status}`, status }, content);
  return c.html(
    <Document title={TITLES[code]}>
      <main class="alone">
        <h1>Kairos Hive</h1>
        {content}
      </main>
    </Document>,
    status,
  );
}
