import type { Caller } from "../../model/access.ts";
import { memberCredential } from "../../model/credentials.ts";
import { HiveError } from "../../model/errors.ts";
import type { Environment, Services } from "../../model/services.ts";
import { publicOrigin, verifyJwt } from "./jwt.ts";

/** The workspace is an OAuth resource server. The team's own issuer signs people in and gives out the tokens. */

export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";

export function oauthIssuer(env: Environment): string | undefined {
  return env.KAIROS_OAUTH_ISSUER?.trim() || undefined;
}

/**
 * RFC 9728: tells an MCP client where to sign in, and what to ask for. Some clients refuse a `resource` that is not
 * the very address that they were given, so it keeps their `query`, such as `?project=shop`.
 */
export function resourceMetadata(issuer: string, origin: string, query: string, env: Environment): object {
  return {
    resource: `${origin}/mcp${query}`,
    resource_name: "Kairos Hive",
    authorization_servers: [issuer],
    bearer_methods_supported: ["header"],
    scopes_supported: env.KAIROS_OAUTH_SCOPES?.match(/[^\s,]+/g) ?? undefined,
  };
}

/** Whom a token must be for. A query sets a connection's defaults and grants nothing, so any may follow `/mcp`. */
function audienceFor(claimed: unknown, env: Environment): string {
  const configured = env.KAIROS_OAUTH_AUDIENCE?.trim();
  if (configured) return configured;
  const endpoint = `${publicOrigin(env)}/mcp`;
  const withQuery = [claimed].flat().find((each) => typeof each === "string" && each.startsWith(`${endpoint}?`));
  return typeof withQuery === "string" ? withQuery : endpoint;
}

/** The member that an access token was made for. A subject decides before an address does. */
export async function oauthMember(
  jwt: string,
  { iss, aud, sub, email, email_verified }: Record<string, unknown>,
  { access, clock }: Services,
  env: Environment,
): Promise<Caller> {
  const issuer = oauthIssuer(env);
  if (!issuer || iss !== issuer) {
    throw new HiveError("unauthorized", "That token's issuer is not this server's KAIROS_OAUTH_ISSUER.");
  }
  const audience = audienceFor(aud, env);
  const credentials = [
    ...(typeof sub === "string" ? [memberCredential("subject", sub)] : []),
    // Some issuers let people type in any address.
    ...(typeof email === "string" && email_verified === true ? [memberCredential("email", email)] : []),
  ];
  const [found] = await Promise.all([access.find(credentials), verifyJwt(jwt, issuer, audience, clock())]);
  const member = found.find(({ credential }) => credential === credentials[0]) ?? found[0];
  if (member) return { name: member.name, role: member.role, projects: member.projects };
  const advice = `Ask an admin to add you, with \`kairos member add\` and the subject ${JSON.stringify(sub)}.`;
  throw new HiveError("forbidden", `You have signed in, but are not a member of this workspace. ${advice}`);
}
