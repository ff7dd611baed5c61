import { find } from "./dom.ts";
import { recall, remember } from "./storage.ts";

const NOTICE_MS = 6000;
/** A refusal takes longer to read and act on. */
const FAILURE_MS = 12_000;
const CARRIED = "notice";

let timer: ReturnType<typeof setTimeout> | undefined;

/** Says for a few seconds what was done, or why it was not. */
export function notify(text: string, failed = false): void {
  const notice = find("#notice");
  if (!notice) return;
  notice.textContent = text;
  notice.className = failed ? "failed" : "";
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notify(""), failed ? FAILURE_MS : NOTICE_MS);
}

export function noticeOf(page: Document): string {
  return find("#notice", page)?.textContent ?? "";
}

export function notifyOnNextPage(text: string): void {
  remember(CARRIED, text);
}

export function startNotices(): void {
  notify(noticeOf(document) || (recall<string>(CARRIED) ?? ""));
  remember(CARRIED, undefined);
}
