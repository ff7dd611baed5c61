import type { Account, Role } from "../../../model/access.ts";
import { HiveError } from "../../../model/errors.ts";
import { changedMeanwhile, type ShownAccount } from "../../../tools/admin/accounts.ts";
import { type Fields, useVisit } from "../visit.ts";
import { Field } from "./controls.tsx";
import type { Html } from "./html.ts";

const ROLE_MEANINGS: Record<Role, string> = {
  reader: "Reader: reads code and the board",
  member: "Member: also writes tasks and memory",
  ci: "CI: uploads code, reads nothing",
  admin: "Admin: may do everything",
};

/** The account that a row's button was for. One that has since been changed or replaced is not that one. */
export function listedAccount<Shown extends ShownAccount>(
  kind: Account["kind"],
  accounts: Shown[],
  { name = "", revision }: Fields,
): Shown {
  const account = accounts.find((other) => other.name === name);
  if (!account) throw new HiveError("not_found", `There is no ${kind} "${name}" any more.`);
  if (revision && revision !== account.revision) throw changedMeanwhile(kind, name);
  return account;
}

/** The first three cells of a token's or a member's row. */
export function AccountCells({ account: { name, role, projects } }: { account: ShownAccount }): Html {
  return (
    <>
      <td>
        <strong>{name}</strong>
      </td>
      <td>
        <span class={role === "admin" ? "tag warn" : "tag"}>{role}</span>
      </td>
      <td class="muted">{projects?.join(", ") ?? "Every project"}</td>
    </>
  );
}

export function GrantFields({ roles, account }: { roles: readonly Role[]; account?: ShownAccount }): Html {
  const choices = roles.map((role): [Role, string] => [role, ROLE_MEANINGS[role]]);
  const tracked = account !== undefined;
  return (
    <>
      <Field label="Role" name="role" choices={choices} value={account?.role ?? "member"} tracked={tracked} />
      <Field
        label="Projects"
        name="projects"
        value={account?.projects?.join(", ")}
        placeholder="Every project, or ids with commas between them"
        tracked={tracked}
      />
      <div class="marks">
        {useVisit().visitor.projects.map((id) => (
          <button type="button" class="tag" data-adds="projects" value={id} aria-label={`Add ${id}`}>
            + {id}
          </button>
        ))}
      </div>
    </>
  );
}
