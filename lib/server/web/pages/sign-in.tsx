import { Hono } from "hono";
import { ERROR_STATUS, HiveError } from "../../../model/errors.ts";
import { issuePass, spendPass } from "../../auth/sessions.ts";
import { callerOf } from "../../http/connect.ts";
import type { AppEnv, RequestContext } from "../../http/env.ts";
import { readCookie, takeCookie, writeCookie } from "../cookies.ts";
import { localPath, readForm } from "../forms.ts";
import { requireReader, sessionCaller } from "../gate.ts";
import { Logo } from "../parts/icon.tsx";
import { Document } from "../parts/layout.tsx";
import { Banner } from "../parts/text.tsx";
import { withQuery } from "../visit.ts";

const SPENT_LINK = "That link has been used or has expired. Paste a token, or restart `kairos serve` for a new link.";

function signInPage(c: RequestContext, refusal?: HiveError): Response | Promise<Response> {
  return c.html(
    <Document title="Sign in">
      <main class="alone">
        <Logo />
        <h1>Sign in to Kairos Hive</h1>
        {/* With no `action` the address is kept whole, and so a link's #L12 outlives the redirects. */}
        <form method="post" class="stack">
          {refusal && <Banner text={refusal.message} failed />}
          <label class="field">
            <span>Token</span>
            <input
              type="password"
              name="token"
              placeholder="khv_…"
              autocomplete="current-password"
              required
              autofocus
            />
          </label>
          <button type="submit" class="primary">
            Sign in
          </button>
        </form>
        <p class="muted">
          An admin can make you a token. On your own machine, <code>kairos serve</code> prints a link that signs you in.
        </p>
      </main>
    </Document>,
    refusal ? ERROR_STATUS[refusal.code] : 200,
  );
}

function goOn(c: RequestContext): Response {
  return c.redirect(localPath(c.req.query("next"), "/"), 303);
}

async function startSession(c: RequestContext, bearer: string): Promise<Response> {
  const { services } = c.var;
  try {
    requireReader(await callerOf(c, bearer));
  } catch (error) {
    if (error instanceof HiveError) return signInPage(c, error);
    throw error;
  }
  const earlier = readCookie(c, "session");
  if (earlier) await spendPass(services, "session", earlier);
  writeCookie(c, "session", await issuePass(services, "session", bearer));
  return goOn(c);
}

export const signIn = new Hono<AppEnv>()
  .get("/sign-in", async (c) => {
    // Hono answers HEAD with this handler too, and a link checker must not use the link up.
    const code = c.req.raw.method === "GET" && c.req.query("code");
    const bearer = code && (await spendPass(c.var.services, "link", code));
    if (bearer) return startSession(c, bearer);
    if (await sessionCaller(c)) return goOn(c);
    return signInPage(c, code ? new HiveError("unauthorized", SPENT_LINK) : undefined);
  })

  .on("GET", ["/login", "/signin"], (c) => c.redirect(withQuery("/sign-in", { next: c.req.query("next") })))

  .post("/sign-in", async (c) => startSession(c, (await readForm(c)).token?.trim() ?? ""))

  // It needs no CSRF field, which an old tab lacks, and counts against no rate limit. The check of
  // Origin keeps other sites from sending it.
  .post("/sign-out", async (c) => {
    await spendPass(c.var.services, "session", takeCookie(c, "session") ?? "");
    return c.redirect("/sign-in", 303);
  });
