import * as z from "zod";
import { type Account, ADMINS, accountNameSchema, ROLES } from "../../model/access.ts";
import { newToken, tokenCredential } from "../../model/credentials.ts";
import { HiveError } from "../../model/errors.ts";
import { DAY, HOUR, iso, MINUTE, SECOND } from "../../model/time.ts";
import { cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";
import {
  addAccount,
  existingNameArgument,
  projectsArgument,
  removeAccount,
  renderGrant,
  revisionArgument,
  type ShownAccount,
  shownAccount,
} from "./accounts.ts";

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, y: 365 * DAY };
const dateSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

type ShownToken = ShownAccount & { expires_at: string | null; expired: boolean };

function expiryOf(text: string, now: number): number | null {
  if (text.toLowerCase() === "never") return null;
  const [, count, unit] = /^(\d{1,5})([smhdwy]?)$/.exec(text) ?? [];
  const time = dateSchema.safeParse(text).success ? Date.parse(text) : now + Number(count) * (UNITS[unit ?? ""] ?? DAY);
  if (time > now) return time;
  throw new HiveError(
    "invalid",
    'expires must lie ahead: a span such as 90d or 12h, a date such as 2030-01-31, or "never".',
  );
}

function shownToken(account: Account, now: number): ShownToken {
  const { expires_at: end } = account;
  return { ...shownAccount(account), expires_at: end === null ? null : iso(end), expired: end !== null && end <= now };
}

function renderToken(token: ShownToken): string {
  const expiry = token.expires_at ? `${token.expired ? "expired" : "expires"} ${token.expires_at}` : "never expires";
  return `${token.name}: ${renderGrant(token)}, ${expiry}`;
}

export const tokenCreate = defineTool({
  name: "kairos_token_create",
  description: "Create a token. It is shown this once, and only its hash is kept.",
  command: "token create",
  roles: ADMINS,
  effect: "write",
  scope: "workspace",
  input: {
    name: accountNameSchema.describe("Who holds it; claims, personal refs and the activity log show this"),
    role: z.enum(ROLES),
    project: projectsArgument,
    expires: z.string().trim().default("1y").describe("Days, a span such as 12h or 90d, a date, or never"),
  },
  positional: ["name"],

  async run({ name, role, project: projects, expires }, context) {
    const token = newToken();
    const secret = { credential: tokenCredential(token), expires_at: expiryOf(expires, context.now) };
    const account = await addAccount(context, { kind: "token", name, role, projects, ...secret });
    return { token, ...shownToken(account, context.now) };
  },

  render: (created) => `Created ${renderToken(created)}.\nCopy it now; it is not shown again.\n\n${created.token}`,
});

export const tokenList = defineTool({
  name: "kairos_token_list",
  description: "List the tokens, with their roles, projects and expiry.",
  command: "token list",
  roles: ADMINS,
  effect: "read",
  scope: "workspace",
  input: { cursor: cursorArgument },

  async run({ cursor }, { services, now, budget }) {
    const all = (await services.access.list("token")).map((account) => shownToken(account, now));
    const [tokens, rest] = page(all, cursor, budget);
    return { tokens, ...rest };
  },

  render: ({ tokens }) => tokens.map(renderToken).join("\n") || "There are no tokens but the first admin's.",
});

export const tokenRevoke = defineTool({
  name: "kairos_token_revoke",
  description: "Revoke a token. Its next request is refused, and its name is free again.",
  command: "token revoke",
  roles: ADMINS,
  effect: "destructive",
  scope: "workspace",
  input: { name: existingNameArgument, revision: revisionArgument },
  positional: ["name"],

  async run({ name, revision }, context) {
    if (name === "admin")
      throw new HiveError("invalid", "To replace the first admin's token, change KAIROS_ADMIN_TOKEN.");
    await removeAccount(context, "token", name, revision);
    return { name, revoked: true };
  },

  render: ({ name }) => `Revoked ${name}.`,
});
