import type { MiddlewareHandler } from "hono";
import { HiveError } from "../../model/errors.ts";
import type { AppEnv } from "./env.ts";

const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/** The names that a listener on this address goes by; none are known for one that faces a network. */
export function hostsOfListener(address: string): string[] {
  return /^(localhost|127\.[\d.]+|::1)$/.test(address) ? [...LOOPBACK_HOSTS, address] : [];
}

function listOf(variable = ""): string[] {
  return variable.split(",").flatMap((item) => item.trim().toLowerCase() || []);
}

function hostOf(url: string, part: "host" | "hostname"): string | undefined {
  return URL.canParse(url) ? new URL(url)[part] : undefined;
}

/**
 * Keeps other sites' pages out. A page that rebinds its own name to this machine fails the Host check, and any other
 * fails the Origin check. `hosts` are the names that the listener has; without any, every Host passes.
 */
export function guardHostAndOrigin(hosts: string[] = []): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    const { env, origin: own } = c.var;
    const named = [...hosts, ...listOf(env.KAIROS_ALLOWED_HOSTS)];
    const host = hostOf(`http://${c.req.header("host") ?? hostOf(c.req.url, "host")}`, "hostname") ?? "";
    if (named.length > 0 && !named.includes(host) && host !== hostOf(env.KAIROS_PUBLIC_URL ?? "", "hostname")) {
      throw new HiveError("forbidden", "This server does not go by that Host. Add it to KAIROS_ALLOWED_HOSTS.");
    }
    const origin = c.req.header("origin")?.toLowerCase();
    const isOwn =
      origin === undefined || [own, c.req.url].some((url) => hostOf(url, "host") === hostOf(origin, "host"));
    if (!isOwn && !listOf(env.KAIROS_ALLOWED_ORIGINS).includes(origin)) {
      throw new HiveError(
        "forbidden",
        "Pages from that Origin may not call this server. Add it to KAIROS_ALLOWED_ORIGINS.",
      );
    }
    await next();
  };
}
