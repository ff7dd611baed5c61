import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, randomBytes } from "@noble/hashes/utils";
import { compactDecrypt } from "jose/jwe/compact/decrypt";
import { CompactEncrypt } from "jose/jwe/compact/encrypt";
import { sha256Hex } from "../../model/ids.ts";
import type { Services } from "../../model/services.ts";
import type { Pass, PassKind } from "../../model/sessions.ts";
import { DAY, HOUR } from "../../model/time.ts";

/** A link stays in a terminal's scrollback, so it is good only for about as long as a first ingest and a coffee. */
export const LIFETIMES: Record<PassKind, number> = { link: HOUR, session: 30 * DAY };

const keyOf = (secret: string): Uint8Array => sha256(`key:${secret}`);

/**
 * Gives a secret that stands for a token. The browser has only the secret, and the database only the token encrypted
 * with it. Each request authenticates that token afresh, so a session ends with its token, whatever kind that is.
 */
export async function issuePass({ sessions, clock }: Services, kind: PassKind, bearer: string): Promise<string> {
  const secret = bytesToHex(randomBytes(32));
  const sealed = await new CompactEncrypt(new TextEncoder().encode(bearer))
    .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
    .encrypt(keyOf(secret));
  await sessions.add({ id: sha256Hex(secret), kind, sealed, expires_at: clock() + LIFETIMES[kind] });
  return secret;
}

async function unseal(pass: Pass | undefined, secret: string): Promise<string | undefined> {
  return pass && new TextDecoder().decode((await compactDecrypt(pass.sealed, keyOf(secret))).plaintext);
}

/** The token behind a session, while that lasts. */
export async function sessionBearer({ sessions, clock }: Services, secret: string): Promise<string | undefined> {
  return unseal(await sessions.find(sha256Hex(secret), "session", clock()), secret);
}

/** Ends a session or uses up a link, and gives the token that was behind it. */
export async function spendPass(services: Services, kind: PassKind, secret: string): Promise<string | undefined> {
  return unseal(await services.sessions.take(sha256Hex(secret), kind, services.clock()), secret);
}

/** An address that signs in the first browser to open it, as the holder of this token. */
export async function signInLink(services: Services, origin: string, bearer: string): Promise<string> {
  return `${origin}/sign-in?code=${await issuePass(services, "link", bearer)}`;
}
