import { type Caller, FIRST_ADMIN } from "../../model/access.ts";
import { tokenCredential } from "../../model/credentials.ts";
import { HiveError } from "../../model/errors.ts";
import type { Environment, Services } from "../../model/services.ts";
import { iso } from "../../model/time.ts";
import { githubIssuer, githubJob } from "./github.ts";
import { unverifiedClaims } from "./jwt.ts";
import { oauthMember } from "./oauth.ts";

async function tokenHolder(credential: string, { access, clock }: Services): Promise<Caller> {
  const [account] = await access.find([credential]);
  if (!account) throw new HiveError("unauthorized", "That token is not valid here. Ask an admin for a new one.");
  const { name, role, projects, expires_at } = account;
  if (expires_at !== null && expires_at <= clock()) {
    throw new HiveError("unauthorized", `That token expired at ${iso(expires_at)}. Ask an admin for a new one.`);
  }
  return { name, role, projects };
}

/**
 * Who a credential stands for. Nothing is cached, so a revocation holds from the next request. Each way of signing in
 * issues its database read before it first waits, and so shares the catalog's round trip.
 */
export async function authenticate(bearer: string, services: Services, env: Environment): Promise<Caller> {
  const adminToken = env.KAIROS_ADMIN_TOKEN?.trim();
  if (!adminToken) {
    throw new HiveError("unauthorized", "This server has no KAIROS_ADMIN_TOKEN, so it refuses everything. Set one.");
  }
  const credential = tokenCredential(bearer);
  // Comparing hashes tells a guesser nothing by how long it takes.
  if (credential === tokenCredential(adminToken)) return FIRST_ADMIN;
  const claims = unverifiedClaims(bearer);
  if (!claims) return tokenHolder(credential, services);
  return (claims.iss === githubIssuer(env) ? githubJob : oauthMember)(bearer, claims, services, env);
}
