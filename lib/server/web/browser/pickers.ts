import { create, findAll, on } from "./dom.ts";
import { type Option, showOptions } from "./listbox.ts";
import { addPick, type Pick } from "./picks.ts";
import { fetchJson, NO_ANSWER } from "./requests.ts";

const BOX = ".picker [role=combobox]";
/** About the gap between two keys, so that a word costs one request. */
const PAUSE_MS = 150;
const UNPICKED = "Choose one of the suggestions, or clear this box.";

export interface Suggestion extends Pick {
  detail: string;
}

let timer: ReturnType<typeof setTimeout> | undefined;

function setText(box: HTMLInputElement, text: string): void {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function optionFor(box: HTMLInputElement, picker: HTMLElement, suggestion: Suggestion): Option {
  return {
    content: [suggestion.label, " ", create("span", { className: "muted" }, suggestion.detail)],
    choose() {
      addPick(picker, suggestion);
      setText(box, "");
    },
  };
}

async function suggest(box: HTMLInputElement): Promise<void> {
  const picker = box.closest(".picker") as HTMLElement;
  const typed = box.value;
  const url = new URL(picker.dataset.suggest ?? "", location.href);
  url.searchParams.set("q", typed);
  const suggestions = await fetchJson<Suggestion[]>(url.href);
  if (box.value !== typed || document.activeElement !== box) return;
  if (!suggestions) return showOptions(box, [], NO_ANSWER);
  const options = suggestions.map((suggestion) => optionFor(box, picker, suggestion));
  showOptions(box, options, options.length === 0 ? "Nothing matches." : "");
}

function closeLists(except?: EventTarget | null): void {
  for (const box of findAll<HTMLInputElement>(BOX)) if (box !== except) showOptions(box, []);
}

function retype(box: HTMLInputElement): void {
  showOptions(box, []);
  clearTimeout(timer);
  const hasText = box.value.trim() !== "";
  box.setCustomValidity(hasText ? UNPICKED : "");
  if (hasText) timer = setTimeout(() => suggest(box), PAUSE_MS);
}

function press(box: HTMLInputElement, event: KeyboardEvent): void {
  const isOpen = box.getAttribute("aria-expanded") === "true";
  if (event.key === "ArrowDown" && !isOpen) void suggest(box);
  if (event.key === "Tab") closeLists();
  if (event.key !== "Escape") return;
  // It takes back what was typed here, and leaves the dialog open.
  event.preventDefault();
  setText(box, "");
}

/** A picker finds tasks or code by name, so that nobody has to know an id. */
export function startPickers(): void {
  on("input", BOX, retype);
  on("keydown", BOX, press);
  // Not when the box loses the focus: the dialog would shrink between the press of a button and its release.
  on("click", "dialog", (_, { target }) => closeLists(target));
  on("click", "[data-adds]", (button: HTMLButtonElement) => {
    const box = button.form?.elements.namedItem(button.dataset.adds ?? "") as HTMLInputElement;
    const items = new Set([...box.value.split(","), button.value].map((item) => item.trim()).filter(Boolean));
    setText(box, [...items].join(", "));
  });
}
