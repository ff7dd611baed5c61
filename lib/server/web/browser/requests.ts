import { find } from "./dom.ts";

/** Long enough for a write that waits on Chroma. No request may hold up the later ones for good. */
const PATIENCE_MS = 20_000;

export const NO_ANSWER = "The server did not answer. Check your connection, and try again.";

export interface Reply {
  response: Response;
  page: Document;
}

/** Gives nothing when the server cannot be reached, or takes too long. */
export async function fetchPage(url: string, init: RequestInit = {}): Promise<Reply | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS), ...init });
    return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
  } catch {
    return undefined;
  }
}

export async function fetchJson<Body>(url: string): Promise<Body | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

export function isSignedOut({ response }: Reply): boolean {
  return new URL(response.url).pathname === "/sign-in";
}

/** Why a request failed, in the server's words where it was the server that answered. */
export function problemOf(reply: Reply | undefined): string {
  if (reply && isSignedOut(reply)) return "You are signed out. Reload the page to sign in.";
  return (reply && find(".problem", reply.page)?.textContent) || NO_ANSWER;
}

/** How many changes this page has asked for, and how many of them have been answered. */
export const writes = { asked: 0, answered: 0, last: Promise.resolve() as Promise<unknown> };

export function isWriting(): boolean {
  return writes.answered < writes.asked;
}

/** Changes reach the server one at a time, in the order in which they were made. */
export function post(url: string, body: URLSearchParams): Promise<Reply | undefined> {
  writes.asked++;
  const reply = writes.last.then(async () => {
    const answer = await fetchPage(url, { method: "POST", body });
    writes.answered++;
    return answer;
  });
  writes.last = reply;
  return reply;
}
