import { Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { HiveError } from "../../model/errors.ts";
import type { AppEnv } from "../http/env.ts";
import { assets } from "./assets.ts";
import { requireAccountManager, requireProject, requireVisitor } from "./gate.ts";
import { activity } from "./pages/activity.tsx";
import { board } from "./pages/board.tsx";
import { catchupPage } from "./pages/catchup.tsx";
import { changesPage } from "./pages/changes.tsx";
import { connect } from "./pages/connect.tsx";
import { showError } from "./pages/error.tsx";
import { expired } from "./pages/expired.tsx";
import { explorePage } from "./pages/explore.tsx";
import { finished } from "./pages/finished.tsx";
import { members } from "./pages/members.tsx";
import { memory } from "./pages/memory.tsx";
import { memoryForms } from "./pages/memory-forms.tsx";
import { noteForms } from "./pages/note-forms.tsx";
import { overview } from "./pages/overview.tsx";
import { projects } from "./pages/projects.tsx";
import { referencesPage } from "./pages/references.tsx";
import { searchPage } from "./pages/search.tsx";
import { signIn } from "./pages/sign-in.tsx";
import { source } from "./pages/source.tsx";
import { suggestions } from "./pages/suggestions.ts";
import { symbol } from "./pages/symbol.tsx";
import { task } from "./pages/task.tsx";
import { taskForms } from "./pages/task-forms.tsx";
import { tokens } from "./pages/tokens.tsx";
import { tracePage } from "./pages/trace.tsx";

const PROJECT_PAGES = [
  overview,
  board,
  taskForms,
  noteForms,
  task,
  expired,
  finished,
  catchupPage,
  memory,
  memoryForms,
  searchPage,
  explorePage,
  source,
  symbol,
  referencesPage,
  tracePage,
  changesPage,
  activity,
  connect,
  suggestions,
];
const ADMIN_PAGES = [tokens, members, activity];
const SIGNED_IN_PATHS = ["/", "/projects", "/p/*", "/admin/*"];

const NO_PAGE = "There is no page at this address. Check the link, or start from the menu.";

const SELF = ["'self'"];
const NONE = ["'none'"];
const lockedDown = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    formAction: SELF,
    baseUri: NONE,
    frameAncestors: NONE,
  },
  // With `no-referrer`, browsers would send our own forms with `Origin: null`.
  referrerPolicy: "same-origin",
  // It binds a whole domain, so it is for whoever runs that domain to set.
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

const neverCached: MiddlewareHandler = (c, next) => {
  c.header("Cache-Control", "no-store");
  return next();
};

/** The pages for people. They reach the stores only through the tools, as every other interface does. */
export const web = new Hono<AppEnv>().onError(showError);

web.use("/assets/*", lockedDown).route("/", assets);
for (const path of ["/sign-in", "/sign-out"]) web.use(path, lockedDown, neverCached);
for (const path of SIGNED_IN_PATHS) web.use(path, lockedDown, neverCached, requireVisitor);
web.use("/p/:project/*", requireProject);
for (const path of ["/admin/tokens/*", "/admin/members/*"]) web.use(path, requireAccountManager);

web.route("/", signIn).route("/", projects);
for (const page of PROJECT_PAGES) web.route("/p/:project", page);
for (const page of ADMIN_PAGES) web.route("/admin", page);

web.on(["GET", "POST"], ["/p/*", "/admin/*"], (c) => {
  // Hono's own middleware for this names a scheme and a host, which are wrong behind a proxy.
  const { pathname, search } = c.var.visit.url;
  if (c.req.method === "GET" && pathname.endsWith("/")) return c.redirect(pathname.slice(0, -1) + search);
  throw new HiveError("not_found", NO_PAGE);
});

/** At an address that nothing else knows, a browser gets a page. A program goes on to the app's JSON. */
export const unknownPages = new Hono<AppEnv>().get("*", lockedDown, (c, next) =>
  c.req.header("accept")?.includes("text/html") ? showError(new HiveError("not_found", NO_PAGE), c) : next(),
);
