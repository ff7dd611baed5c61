import { Hono } from "hono";
import { HiveError } from "../../model/errors.ts";
import { oauthIssuer, RESOURCE_METADATA_PATH, resourceMetadata } from "../auth/oauth.ts";
import type { AppEnv } from "./env.ts";

/** A client asks for the metadata of `/mcp`, and some for that of the whole origin. */
export const wellKnown = new Hono<AppEnv>().on(
  "GET",
  [`${RESOURCE_METADATA_PATH}/mcp`, RESOURCE_METADATA_PATH],
  (c) => {
    const { env, origin } = c.var;
    const issuer = oauthIssuer(env);
    if (!issuer) throw new HiveError("not_found", "This server has no KAIROS_OAUTH_ISSUER. Sign in with a token.");
    return c.json(resourceMetadata(issuer, origin, new URL(c.req.url).search, env));
  },
);
