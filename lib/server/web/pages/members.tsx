import { Hono } from "hono";
import { READERS } from "../../../model/access.ts";
import { unwrap } from "../../../model/errors.ts";
import { memberAdd, memberList, memberRemove, memberUpdate } from "../../../tools/admin/members.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import { oauthIssuer } from "../../auth/oauth.ts";
import type { AppEnv, RequestContext } from "../../http/env.ts";
import { done, edited } from "../forms.ts";
import { unlessUnchanged } from "../live.ts";
import { AccountCells, GrantFields, listedAccount } from "../parts/accounts.tsx";
import { Field } from "../parts/controls.tsx";
import { BlankDialog, Dialog, Opens, OpensNew } from "../parts/dialog.tsx";
import type { Html } from "../parts/html.ts";
import { dialogPage, page } from "../parts/layout.tsx";
import { Banner, Empty, Table } from "../parts/text.tsx";
import type { Fields, Visit } from "../visit.ts";

const PAGE = "/admin/members";
const NO_ISSUER = "No member can sign in until this server has `KAIROS_OAUTH_ISSUER`. A token works without it.";

type Member = ResultOf<typeof memberList>["members"][number];

function Row({ member }: { member: Member }): Html {
  const { name, revision } = member;
  return (
    <tr id={`member-${name}`}>
      <AccountCells account={member} />
      <td class="muted">{member.email ?? member.subject}</td>
      <td class="actions">
        <Opens href={`${PAGE}/update`} query={{ name }} class="quiet">
          Edit
        </Opens>
        <Opens href={`${PAGE}/remove`} query={{ name, revision }} class="quiet">
          Remove
        </Opens>
      </td>
    </tr>
  );
}

function NewMember({ hasIssuer }: { hasIssuer: boolean }): Html {
  return (
    <Dialog title="Add a member" action={PAGE} submit="Add member">
      {!hasIssuer && <Banner text={NO_ISSUER} />}
      <Field label="Name" name="name" required />
      <div class="fields">
        <Field label="Verified email" name="email" />
        <Field label="Or the issuer's subject" name="subject" />
      </div>
      <GrantFields roles={READERS} />
    </Dialog>
  );
}

function hasIssuer(c: RequestContext): boolean {
  return Boolean(oauthIssuer(c.var.env));
}

async function listedMember(visit: Visit, listed: Fields): Promise<Member> {
  return listedAccount("member", (await visit.call(memberList)).members, listed);
}

async function editDialog(c: RequestContext, name: string | undefined): Promise<Response> {
  const member = await listedMember(c.var.visit, { name });
  const values = { name, revision: member.revision };
  return dialogPage(
    c,
    "Members",
    <Dialog title={`Edit ${name}`} action={`${PAGE}/update`} values={values} submit="Save">
      <p class="muted">Signs in as {member.email ?? member.subject}.</p>
      <GrantFields roles={READERS} account={member} />
    </Dialog>,
  );
}

export const members = new Hono<AppEnv>()
  .get("/members", unlessUnchanged, async (c) => {
    const { members } = await c.var.visit.call(memberList);
    const actions = (
      <OpensNew href={`${PAGE}/new`} blank="new-member">
        Add a member
      </OpensNew>
    );
    const dialogs = (
      <BlankDialog id="new-member">
        <NewMember hasIssuer={hasIssuer(c)} />
      </BlankDialog>
    );
    return page(
      c,
      { title: "Members", actions, dialogs, live: true },
      members.length > 0 ? (
        <>
          {!hasIssuer(c) && <Banner text={NO_ISSUER} />}
          <div class="panel">
            <Table columns={["Name", "Role", "Projects", "Signs in as", "Actions"]}>
              {members.map((member) => (
                <Row member={member} />
              ))}
            </Table>
          </div>
        </>
      ) : (
        <Empty icon="person" title="There are no members yet">
          <p>
            A member's agents sign in through your team's OAuth issuer. Without an issuer, give each person{" "}
            <a href="/admin/tokens">a token</a>.
          </p>
        </Empty>
      ),
    );
  })

  .get("/members/new", (c) => dialogPage(c, "Members", <NewMember hasIssuer={hasIssuer(c)} />))

  .post("/members", async (c) => {
    const { visit } = c.var;
    const { name, role, projects, email, subject } = visit.form;
    const identity = { email: email?.trim() || undefined, subject: subject?.trim() || undefined };
    const project = projects?.trim() || undefined;
    const { member } = await visit.call(memberAdd, { name, role, project, ...identity });
    if (!hasIssuer(c)) visit.warnings.add(NO_ISSUER);
    return done(c, PAGE, `Added ${member.name}.`);
  })

  .get("/members/update", (c) => editDialog(c, c.var.visit.query.name))

  // A role and its projects make one grant, so a change to either by someone else is a clash.
  .post("/members/update", async (c) => {
    const { visit } = c.var;
    const { name, revision } = visit.form;
    const { role, projects } = edited(visit.form);
    const limit = { project: projects?.trim() || undefined, all_projects: projects?.trim() === "" };
    const outcome = await visit.attempt(memberUpdate, { name, revision, role, ...limit });
    visit.clashed = outcome.status === "error" && outcome.code === "conflict";
    if (visit.clashed) return editDialog(c, name);
    unwrap(outcome);
    return done(c, PAGE, "Saved.");
  })

  .get("/members/remove", async (c) => {
    const { name, revision } = await listedMember(c.var.visit, c.var.visit.query);
    return dialogPage(
      c,
      "Members",
      <Dialog
        title={`Remove ${name}?`}
        action={`${PAGE}/remove`}
        values={{ name, revision }}
        submit="Remove member"
        destroys
      >
        <p class="muted">Their agents are refused from the next request.</p>
      </Dialog>,
    );
  })

  .post("/members/remove", async (c) => {
    const { name, revision } = c.var.visit.form;
    await c.var.visit.call(memberRemove, { name, revision });
    return done(c, PAGE, `Removed ${name}.`);
  });
