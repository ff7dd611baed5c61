import { decode } from "hono/utils/jwt/jwt";
import type { JWTPayload, JWTVerifyGetKey } from "jose";
import * as z from "zod";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import { SECOND } from "../../model/time.ts";

const DISCOVERY_TIMEOUT = 5 * SECOND;
/** For an issuer whose clock is a little ahead of ours. */
const CLOCK_TOLERANCE_SECONDS = 30;
/** jose's codes for a key set that could not be had. Any other of its codes is a fault of the token. */
const KEY_SET_FAULTS = ["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"];

/** Only saves fetches: jose renews a key set by itself, and again when a token names a key that it lacks. */
const keySets = new Map<string, JWTVerifyGetKey>();

/**
 * What a JWT says, with nothing checked; undefined for any other text. It lets the database read start at once,
 * which jose, loaded only when it is needed, could not.
 */
export function unverifiedClaims(bearer: string): Record<string, unknown> | undefined {
  try {
    return decode(bearer).payload ?? undefined;
  } catch {
    return undefined;
  }
}

/** A token's audience must be this. A request's own Host would not do, since its sender chooses it. */
export function publicOrigin({ KAIROS_PUBLIC_URL: url }: Environment): string {
  if (url) return new URL(url).origin;
  throw new HiveError("unauthorized", "This server cannot check a token's audience. Set its KAIROS_PUBLIC_URL.");
}

/** From the issuer's OpenID Connect document, else from its OAuth one (RFC 8414). */
async function discoverKeys(issuer: string): Promise<URL> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  const metadata = z.object({ issuer: z.literal(issuer), jwks_uri: z.url() });
  for (const address of [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ]) {
    const response = await fetch(address, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT) });
    const found = metadata.safeParse(await response.json().catch(() => undefined));
    if (found.success) return new URL(found.data.jwks_uri);
  }
  throw new Error("it publishes no metadata with exactly that issuer and a jwks_uri");
}

/** Checks the signature, the issuer, the audience and the expiry. `issuer` is configured, never the token's word. */
export async function verifyJwt(jwt: string, issuer: string, audience: string, now: number): Promise<JWTPayload> {
  const { createRemoteJWKSet, errors, jwtVerify } = await import("jose");
  try {
    const keys = keySets.get(issuer) ?? createRemoteJWKSet(await discoverKeys(issuer));
    keySets.set(issuer, keys);
    const timing = { currentDate: new Date(now), clockTolerance: CLOCK_TOLERANCE_SECONDS };
    return (await jwtVerify(jwt, keys, { issuer, audience, requiredClaims: ["exp"], ...timing })).payload;
  } catch (error) {
    if (error instanceof errors.JOSEError && !KEY_SET_FAULTS.includes(error.code)) {
      throw new HiveError("unauthorized", `That token is not valid (${error.message}). Get a new one for ${audience}.`);
    }
    throw new HiveError("unavailable", `The keys of ${issuer} cannot be fetched (${messageOf(error)}). Try again.`);
  }
}
