import { create, fieldsOf, find, findAll, on } from "./dom.ts";
import { dropDraft, restoreDrafts } from "./drafts.ts";
import { notify } from "./notice.ts";
import { refreshNow } from "./refresh.ts";
import { fetchPage, problemOf, writes } from "./requests.ts";

/**
 * A dialog exists only while it is open. It is fetched when it is asked for, so it starts from what
 * is stored, and closing it throws away whatever was changed in it.
 */

let requests = 0;

function randomId(): string {
  // `crypto.randomUUID` is missing on plain HTTP.
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function showDialog(dialog: HTMLDialogElement): void {
  for (const earlier of findAll<HTMLDialogElement>("body > dialog")) closeDialog(earlier);
  dialog.removeAttribute("open");
  document.body.append(dialog);
  const attempt = find<HTMLInputElement>("input[name=attempt]", dialog);
  if (attempt) attempt.value = randomId();
  restoreDrafts(dialog);
  dialog.showModal();
}

export function closeDialog(dialog: HTMLDialogElement): void {
  dialog.close();
  dialog.remove();
}

/** One that shows nothing stored comes with the page, so that typing can start at once. */
export function showBlankDialog(id: string): HTMLDialogElement | undefined {
  const template = find<HTMLTemplateElement>(`template#${id}`);
  const dialog = template && find<HTMLDialogElement>("dialog", document.importNode(template.content, true));
  if (dialog) showDialog(dialog);
  return dialog;
}

export async function openDialog(url: string): Promise<void> {
  const mine = ++requests;
  await writes.last;
  const reply = await fetchPage(url);
  if (mine !== requests) return;
  const dialog = reply && find<HTMLDialogElement>("main dialog", reply.page);
  if (dialog) return showDialog(dialog);
  notify(problemOf(reply), true);
  await refreshNow();
}

/** Says in a dialog why its form was refused. What was typed stays. */
export function showProblem(dialog: HTMLDialogElement, text: string): void {
  find(".problem", dialog)?.remove();
  find("footer", dialog)?.before(create("p", { className: "banner problem", role: "alert" }, text));
}

export function startDialogs(): void {
  on("submit", "form[data-opens]", async (form: HTMLFormElement, event) => {
    event.preventDefault();
    if (form.dataset.opens) return showBlankDialog(form.dataset.opens);
    form.ariaBusy = "true";
    await openDialog(`${form.getAttribute("action")}?${fieldsOf(form)}`);
    form.ariaBusy = null;
  });
  on("click", "dialog [data-close]", (button: HTMLButtonElement) => {
    if (button.form && button.matches("[data-discard]")) dropDraft(button.form);
    closeDialog(button.closest("dialog") as HTMLDialogElement);
  });
  on("close", "dialog", (dialog) => dialog.remove());
  // Back may bring this very page out of the browser's cache.
  addEventListener("pagehide", () => findAll<HTMLDialogElement>("body > dialog").forEach(closeDialog));
}
