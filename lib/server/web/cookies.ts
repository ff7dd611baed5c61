import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import { MINUTE, SECOND } from "../../model/time.ts";
import { LIFETIMES } from "../auth/sessions.ts";
import type { RequestContext } from "../http/env.ts";

/** A `notice` carries one sentence from a form's handler to the page that it redirects to. */
const LIFETIME = { session: LIFETIMES.session, notice: MINUTE };
type Cookie = keyof typeof LIFETIME;

function describe(c: RequestContext, cookie: Cookie): [name: string, options: CookieOptions] {
  const { protocol, port } = new URL(c.var.origin);
  const secure = protocol === "https:";
  // Browsers share cookies between ports, and one laptop may serve several workspaces.
  const name = `${secure ? "__Host-" : ""}kairos_${cookie}${port && `_${port}`}`;
  // Lax, so that a link in an agent's reply opens signed in.
  return [name, { path: "/", httpOnly: true, sameSite: "Lax", secure }];
}

export function readCookie(c: RequestContext, cookie: Cookie): string | undefined {
  return getCookie(c, describe(c, cookie)[0]);
}

export function writeCookie(c: RequestContext, cookie: Cookie, value: string): void {
  const [name, options] = describe(c, cookie);
  setCookie(c, name, value, { ...options, maxAge: LIFETIME[cookie] / SECOND });
}

/** Reads a cookie and has the browser forget it. */
export function takeCookie(c: RequestContext, cookie: Cookie): string | undefined {
  return readCookie(c, cookie) && deleteCookie(c, ...describe(c, cookie));
}
