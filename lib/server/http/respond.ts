import { type Envelope, ERROR_STATUS, type Failure } from "../../model/errors.ts";
import { PROTOCOL } from "../../model/version.ts";
import { oauthIssuer, RESOURCE_METADATA_PATH } from "../auth/oauth.ts";
import type { RequestContext } from "./env.ts";

/** It points an MCP client that has no token to where it can get one. */
function challenge(c: RequestContext): string {
  const { env, origin } = c.var;
  // A URL has its quotes escaped already, and a backslash would escape one in the header.
  const query = c.req.path === "/mcp" ? new URL(c.req.url).search.replaceAll("\\", "%5C") : "";
  const parameters = [
    'realm="kairos-hive"',
    ...(c.req.header("authorization") ? ['error="invalid_token"'] : []),
    ...(oauthIssuer(env) ? [`resource_metadata="${origin}${RESOURCE_METADATA_PATH}/mcp${query}"`] : []),
  ];
  return `Bearer ${parameters.join(", ")}`;
}

/** The headers that tell a client what to do about a failure, be the reply JSON or a page. */
export function adviseOn(c: RequestContext, failure: Failure): void {
  if (failure.code === "unauthorized") c.header("WWW-Authenticate", challenge(c));
  if (failure.code === "rate_limited") c.header("Retry-After", String(failure.retry_after ?? 1));
}

export function respond(c: RequestContext, envelope: Envelope<object>): Response {
  const body = c.req.query("protocol") ? { ...envelope, protocol: PROTOCOL } : envelope;
  if (envelope.status === "ok") return c.json(body);
  adviseOn(c, envelope);
  return c.json(body, ERROR_STATUS[envelope.code]);
}
