import { create, on } from "./dom.ts";
import { type Option, showOptions } from "./listbox.ts";
import { addPick, type Pick } from "./picks.ts";
import { fetchJson, NO_ANSWER } from "./requests.ts";

const BOX = ".picker [role=combobox]";
/** About the gap between two keys, so that a word costs one request. */
const PAUSE_MS = 150;

export interface Suggestion extends Pick {
  detail: string;
}

let timer: ReturnType<typeof setTimeout> | undefined;

function optionFor(box: HTMLInputElement, picker: HTMLElement, suggestion: Suggestion): Option {
  return {
    content: [suggestion.label, " ", create("span", { className: "muted" }, suggestion.detail)],
    choose() {
      addPick(picker, suggestion);
      box.value = "";
      box.dispatchEvent(new Event("input", { bubbles: true }));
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

/** A picker finds tasks or code by name, so that nobody has to know an id. */
export function startPickers(): void {
  on("input", BOX, (box: HTMLInputElement) => {
    showOptions(box, []);
    clearTimeout(timer);
    if (box.value.trim()) timer = setTimeout(() => suggest(box), PAUSE_MS);
  });
  on("keydown", BOX, (box: HTMLInputElement, event) => {
    const isOpen = box.getAttribute("aria-expanded") === "true";
    if (event.key === "ArrowDown" && !isOpen) void suggest(box);
    if (event.key === "Escape" && isOpen) {
      event.preventDefault();
      showOptions(box, []);
    }
  });
  on("blur", BOX, (box: HTMLInputElement) => showOptions(box, []));
}
