import { Hono } from "hono";
import { ROLES } from "../../../model/access.ts";
import { tokenCreate, tokenList, tokenRevoke } from "../../../tools/admin/tokens.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import type { AppEnv, RequestContext } from "../../http/env.ts";
import { done } from "../forms.ts";
import { unlessUnchanged } from "../live.ts";
import { AccountCells, GrantFields, listedAccount } from "../parts/accounts.tsx";
import { type Choice, Field } from "../parts/controls.tsx";
import { BlankDialog, Dialog, Opens, OpensNew } from "../parts/dialog.tsx";
import type { Html } from "../parts/html.ts";
import { dialogPage, page } from "../parts/layout.tsx";
import { Banner, Copyable, Empty, Table, Until } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

const PAGE = "/admin/tokens";

const LIFETIMES: Choice[] = [
  ["7d", "In 7 days"],
  ["90d", "In 90 days"],
  ["1y", "In a year"],
  ["never", "Never"],
];

function Row({ token }: { token: ResultOf<typeof tokenList>["tokens"][number] }): Html {
  const { name, revision, expires_at, expired } = token;
  return (
    <tr id={`token-${revision}`}>
      <AccountCells account={token} />
      <td>
        {expired && <span class="tag bad">Expired</span>}{" "}
        {expires_at ? <Until at={expires_at} /> : <span class="muted">Never expires</span>}
      </td>
      <td class="actions">
        <Opens href={`${PAGE}/revoke`} query={{ name, revision }} class="quiet">
          Revoke
        </Opens>
      </td>
    </tr>
  );
}

function NewToken(): Html {
  return (
    <Dialog title="New token" action={PAGE} submit="Create token">
      <Field label="Name" name="name" placeholder="Who will hold it" required />
      <GrantFields roles={ROLES} />
      <Field label="Expires" name="expires" choices={LIFETIMES} value="1y" />
    </Dialog>
  );
}

/** A dialog is in view however the list is scrolled, and stays until it is closed on purpose. */
function Created({ created: { name, token } }: { created: ResultOf<typeof tokenCreate> }): Html {
  const { origin, warnings } = useVisit();
  return (
    <dialog open aria-label={`The token of ${name}`}>
      <div class="stack">
        <h2>The token of {name}</h2>
        {[...warnings].map((warning) => (
          <Banner text={warning} />
        ))}
        <p>Copy it now. It is not shown again.</p>
        <Copyable label="the token" text={token} />
        <p>Send this address with it. The token signs in there, and the page “Connect an agent” has the next steps.</p>
        <Copyable label="the address" text={origin} />
        <footer class="row">
          <button type="button" data-close>
            Done
          </button>
        </footer>
      </div>
    </dialog>
  );
}

async function tokensPage(c: RequestContext, created?: ResultOf<typeof tokenCreate>): Promise<Response> {
  const { tokens } = await c.var.visit.call(tokenList);
  const actions = (
    <OpensNew href={`${PAGE}/new`} blank="new-token">
      New token
    </OpensNew>
  );
  const dialogs = (
    <BlankDialog id="new-token">
      <NewToken />
    </BlankDialog>
  );
  return page(
    c,
    { title: "Tokens", actions, dialogs, live: true },
    <>
      {created && <Created created={created} />}
      {tokens.length > 0 ? (
        <div class="panel">
          <Table columns={["Name", "Role", "Projects", "Expiry", "Actions"]}>
            {tokens.map((token) => (
              <Row token={token} />
            ))}
          </Table>
        </div>
      ) : (
        <Empty icon="token" title="There are no tokens but the first admin's">
          <p>Make one for each person, agent or CI job, so that claims and activity say who did what.</p>
        </Empty>
      )}
    </>,
  );
}

export const tokens = new Hono<AppEnv>()
  .get("/tokens", unlessUnchanged, (c) => tokensPage(c))

  .get("/tokens/new", (c) => dialogPage(c, "Tokens", <NewToken />))

  // The reply itself shows the token, so that it is never in an address or a cookie.
  .post("/tokens", async (c) => {
    const { visit } = c.var;
    const { name, role, projects, expires } = visit.form;
    const project = projects?.trim() || undefined;
    return tokensPage(c, await visit.call(tokenCreate, { name, role, project, expires }));
  })

  .get("/tokens/revoke", async (c) => {
    const { visit } = c.var;
    const { name, revision } = listedAccount("token", (await visit.call(tokenList)).tokens, visit.query);
    return dialogPage(
      c,
      "Tokens",
      <Dialog
        title={`Revoke ${name}?`}
        action={`${PAGE}/revoke`}
        values={{ name, revision }}
        submit="Revoke token"
        destroys
      >
        <p class="muted">Every agent and browser that uses it is refused from its next request.</p>
      </Dialog>,
    );
  })

  .post("/tokens/revoke", async (c) => {
    const { name, revision } = c.var.visit.form;
    await c.var.visit.call(tokenRevoke, { name, revision });
    return done(c, PAGE, `Revoked ${name}.`);
  });
