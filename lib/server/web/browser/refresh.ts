import { find } from "./dom.ts";
import { showPage } from "./morph.ts";
import { fetchPage, isSignedOut, isWriting, problemOf, writes } from "./requests.ts";

const EVERY_MS = 3000;
/** A refresh that takes longer is given up, and the page says that it may be out of date. */
const PATIENCE_MS = 8000;
/** Matches no version, so the server sends the page. */
const UNKNOWN_VERSION = '"none"';
/** What the page showed has gone, or may no longer be seen. That is news too. */
const GONE = [403, 404];

let version = UNKNOWN_VERSION;
let refreshes = 0;

/** Stays until a refresh succeeds. */
function warn(reason: string): void {
  const warning = find("#stale");
  const text = reason && `This page may be out of date. ${reason}`;
  if (warning && warning.textContent !== text) warning.textContent = text;
}

function isInUse(): boolean {
  return isWriting() || find(".dragging") !== undefined;
}

async function refresh(): Promise<void> {
  if (!find("main[data-live]") || document.hidden || isInUse()) return;
  const [mine, askedBefore] = [++refreshes, writes.asked];
  const reply = await fetchPage(location.href, {
    headers: { "If-None-Match": version },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  // Whatever was asked for meanwhile has a newer answer than this one.
  if (mine !== refreshes || askedBefore !== writes.asked || isInUse()) return;
  if (!reply) return warn("The server is not answering.");
  const { response, page } = reply;
  if (response.status === 304) return warn("");
  const isNews = response.ok || GONE.includes(response.status);
  if (!isNews || isSignedOut(reply) || !find(".sidebar", page)) return warn(problemOf(reply));
  version = response.headers.get("ETag") ?? UNKNOWN_VERSION;
  warn("");
  showPage(page);
}

/** Asks for the whole page, even if the server has not changed: this copy has. */
export function refreshNow(): Promise<void> {
  version = UNKNOWN_VERSION;
  return refresh();
}

/** A page marked `data-live` follows the server while agents work. */
export function startRefreshing(): void {
  function schedule(): void {
    setTimeout(() => refresh().finally(schedule), EVERY_MS);
  }
  schedule();
  document.addEventListener("visibilitychange", refresh);
  addEventListener("pageshow", ({ persisted }) => persisted && refreshNow());
}
