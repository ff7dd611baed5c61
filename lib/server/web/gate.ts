import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { type Caller, mayUseProject, READERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { sha256Hex } from "../../model/ids.ts";
import { clip } from "../../model/text.ts";
import { sessionBearer } from "../auth/sessions.ts";
import { callerOf } from "../http/connect.ts";
import type { AppEnv, RequestContext } from "../http/env.ts";
import { readCookie } from "./cookies.ts";
import { readForm } from "./forms.ts";
import { Visit, type Visitor, withQuery } from "./visit.ts";

/** The page of projects lists them all. */
const PROJECTS_IN_MENU = 100;

export function requireReader(caller: Caller): Caller {
  if (READERS.includes(caller.role)) return caller;
  throw new HiveError("forbidden", `A ${caller.role} token reads nothing. Use a reader's, member's or admin's token.`);
}

/** Undefined when there is no session, or when its token has been revoked or has expired. */
export async function sessionCaller(c: RequestContext): Promise<Caller | undefined> {
  const secret = readCookie(c, "session");
  const bearer = secret && (await sessionBearer(c.var.services, secret));
  try {
    return bearer ? await callerOf(c, bearer) : undefined;
  } catch (error) {
    if (error instanceof HiveError && error.code === "unauthorized") return undefined;
    throw error;
  }
}

async function identify(c: RequestContext): Promise<Visitor | undefined> {
  const { services, origin } = c.var;
  // A proxy in front may have the browser send a Basic header of its own.
  const hasBearer = /^bearer /i.test(c.req.header("authorization") ?? "");
  if (!hasBearer && !readCookie(c, "session")) return undefined;
  const caller = await (hasBearer ? callerOf(c) : sessionCaller(c));
  if (!caller) return undefined;
  return {
    connection: { services, origin, caller: requireReader(caller) },
    projects: await services.catalog.projectIds(caller.projects ?? [], caller.projects ? 0 : PROJECTS_IN_MENU),
    csrf: hasBearer ? undefined : sha256Hex(`csrf:${readCookie(c, "session")}`),
  };
}

/** Lets in a session or a bearer header, and a form only if one of this session's own pages made it. */
export const requireVisitor: MiddlewareHandler<AppEnv> = async (c, next) => {
  const url = new URL(c.req.url);
  const isForm = c.req.method === "POST";
  const visitor = await identify(c);
  if (!visitor && isForm)
    throw new HiveError("unauthorized", "You are signed out, so nothing was changed. Sign in again.");
  if (!visitor)
    return c.redirect(withQuery("/sign-in", { next: url.pathname !== "/" ? url.pathname + url.search : "" }));
  const visit = new Visit(visitor, url, isForm ? await readForm(c) : {});
  c.set("visit", visit);
  if (isForm && visitor.csrf && !(await timingSafeEqual(visitor.csrf, visit.form.csrf ?? ""))) {
    throw new HiveError("forbidden", "That form is not from this session, so nothing was changed. Reload the page.");
  }
  return next();
};

/** A mistyped address must not read as an empty project, nor create one. */
export const requireProject: MiddlewareHandler<AppEnv> = async (c, next) => {
  const { visit } = c.var;
  const project = c.req.param("project")?.toLowerCase() ?? "";
  const { projects, connection } = visit.visitor;
  if (!projects.includes(project)) {
    const exists = (await connection.services.catalog.projectIds([project], 0)).length > 0;
    if (!exists || !mayUseProject(connection.caller, project)) {
      throw new HiveError("not_found", `There is no project "${clip(project, 100)}" that this token can see.`);
    }
    projects.push(project);
  }
  visit.project = project;
  await next();
};

export const requireAccountManager: MiddlewareHandler<AppEnv> = (c, next) => {
  if (c.var.visit.managesAccounts) return next();
  throw new HiveError("forbidden", "Tokens and members are for admins whose own token is not limited to projects.");
};
