import { find, findAll, on } from "./dom.ts";
import { addPick, type Pick, picksOf } from "./picks.ts";
import { recall, remember } from "./storage.ts";

/** A form marked `data-draft` keeps what was typed into it until it is sent or discarded. */
const DRAFT_FORM = "form[data-draft]";
/** `attempt` belongs to the draft, so that sending it again after a reload is still a retry. */
const KEPT_FIELDS = "input[type=text]:not([role=combobox]), input[name=attempt], textarea, select";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

interface Draft {
  values: Record<string, string>;
  picks: Record<string, Pick[]>;
}

function keyOf(form: HTMLFormElement): string {
  return `draft ${form.dataset.draft}`;
}

export function saveDraft(form: HTMLFormElement): void {
  if (!form.matches(DRAFT_FORM)) return;
  const values = findAll<Field>(KEPT_FIELDS, form).map(({ name, value }) => [name, value]);
  const picks = findAll(".picker", form).map((picker) => [picker.dataset.name, picksOf(picker)]);
  remember(keyOf(form), { values: Object.fromEntries(values), picks: Object.fromEntries(picks) });
}

export function dropDraft(form: HTMLFormElement): void {
  remember(keyOf(form), undefined);
}

/** Text that came along from another way of searching is newer than a draft, unless it is that draft's start. */
function hasNewerQuestion(field: Field, draft: string): boolean {
  if (!field.matches(".question textarea")) return false;
  const withoutSpaces = (text: string): string => text.replace(/\s/g, "");
  return !withoutSpaces(draft).startsWith(withoutSpaces(field.value));
}

export function restoreDrafts(within: ParentNode): void {
  for (const form of findAll<HTMLFormElement>(DRAFT_FORM, within)) {
    const draft = recall<Draft>(keyOf(form));
    if (!draft) continue;
    for (const field of findAll<Field>(KEPT_FIELDS, form)) {
      const value = draft.values[field.name] ?? field.value;
      // Setting even the same value would move the caret.
      if (value !== field.value && !hasNewerQuestion(field, value)) field.value = value;
    }
    for (const picker of findAll(".picker", form)) {
      find(".picks", picker)?.replaceChildren();
      for (const pick of draft.picks[picker.dataset.name ?? ""] ?? []) addPick(picker, pick);
    }
    find("[data-discard]", form)?.removeAttribute("hidden");
  }
}

export function startDrafts(): void {
  on("input", DRAFT_FORM, saveDraft);
  restoreDrafts(document);
}
