import { closeDialog, showDialog, showProblem } from "./dialogs.ts";
import { fieldsOf, find, on } from "./dom.ts";
import { dropDraft, saveDraft } from "./drafts.ts";
import { showPage } from "./morph.ts";
import { noticeOf, notify, notifyOnNextPage } from "./notice.ts";
import { refreshNow } from "./refresh.ts";
import { isWriting, post, problemOf, type Reply, writes } from "./requests.ts";
import { forgetAll } from "./storage.ts";

/** A form that is posted only because of its size. It changes nothing, and keeps its text. */
const QUESTION = "form.question";
const UNCERTAIN = "The server did not answer, so this may or may not be saved. It is safe to try again.";

/** What an address shows, however its query is ordered or spelt. */
function pageAt(address: string): string {
  const { pathname, searchParams } = new URL(address);
  const given = [...searchParams].filter(([, value]) => value.trim() !== "");
  return JSON.stringify([pathname, given.sort()]);
}

function succeed({ response, page }: Reply): void {
  // The script never rewrites history, so Back always finds the page that an address stands for.
  if (response.redirected && pageAt(response.url) !== pageAt(location.href)) {
    notifyOnNextPage(noticeOf(page));
    location.assign(response.url);
    return;
  }
  const result = find<HTMLDialogElement>("main dialog", page);
  result?.remove();
  notify(noticeOf(page));
  // The page has run ahead of this reply if a later change is on its way.
  if (!isWriting()) showPage(page);
  if (result) showDialog(result);
}

function refuse(reply: Reply | undefined, dialog?: HTMLDialogElement | null): void {
  // After a clash the server sends the dialog again, with both sides in it.
  const again = reply && find<HTMLDialogElement>("main dialog", reply.page);
  const problem = reply ? problemOf(reply) : UNCERTAIN;
  if (again) showDialog(again);
  else if (dialog?.open) showProblem(dialog, problem);
  else notify(problem, true);
  void refreshNow();
}

/** Asks for a change that no form holds, and shows what came of it. */
export async function change(url: string, fields: URLSearchParams): Promise<void> {
  const reply = await post(url, fields);
  if (reply?.response.ok) succeed(reply);
  else refuse(reply);
}

async function submit(form: HTMLFormElement, event: SubmitEvent): Promise<void> {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  saveDraft(form);
  const sent = String(fieldsOf(form));
  const reply = await post(form.getAttribute("action") ?? "", fieldsOf(form, event.submitter));
  form.ariaBusy = null;
  const dialog = form.closest("dialog");
  if (!reply?.response.ok) return refuse(reply, dialog);
  // What was typed while the form was on its way has not been sent.
  const isAllSent = dialog || String(fieldsOf(form)) === sent;
  if (isAllSent && !form.matches(QUESTION)) {
    dropDraft(form);
    form.reset();
  }
  if (dialog) closeDialog(dialog);
  succeed(reply);
}

/** Forms are sent from here, so that a refusal leaves what was typed in place. */
export function startForms(): void {
  on("submit", "form[data-in-place]", submit);
  on("submit", "form[action='/sign-out']", forgetAll);
  // The first of the unanswered changes has been sent. Those that wait behind it would be lost.
  addEventListener("beforeunload", (event) => writes.asked - writes.answered > 1 && event.preventDefault());
  // A question that is too long for an address is asked again when Back leads to it.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const question = find<HTMLFormElement>(QUESTION);
  if (navigation?.type !== "navigate" && question?.checkValidity()) question.requestSubmit();
}
