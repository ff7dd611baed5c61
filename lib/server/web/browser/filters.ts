import { find, findAll, on, onShortcut } from "./dom.ts";

const TEXT_BOX = ".lookup :is(input[type=search], textarea)";
/** An address has room for so many. A longer report stays in its draft. */
const CARRIED_CHARS = 1000;

/** A form marked `filters` puts its fields into the address, and must always show what the address says. */
export function startFilters(): void {
  // In some browsers each arrow key changes a closed dropdown. So a key waits for Enter.
  let isKeyboard = false;
  on("pointerdown", "body", () => {
    isKeyboard = false;
  });
  on("keydown", ".filters :is(select, [type=checkbox])", (field: HTMLSelectElement, event) => {
    isKeyboard = true;
    if (event.key === "Enter") setTimeout(() => field.form?.requestSubmit());
  });
  on("change", ".filters select", (select: HTMLSelectElement) => isKeyboard || select.form?.requestSubmit());
  on("click", ".filters [type=checkbox]", (box: HTMLInputElement) => isKeyboard || box.form?.requestSubmit());
  on("keydown", ".lookup textarea", (text: HTMLTextAreaElement, event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form?.requestSubmit();
  });

  // What is typed and not yet sent goes along to another way of searching.
  on("click", "a[data-keeps-text]", (link: HTMLAnchorElement) => {
    const url = new URL(link.href);
    url.searchParams.set("q", find<HTMLInputElement>(TEXT_BOX)?.value.slice(0, CARRIED_CHARS) ?? "");
    link.href = url.href;
  });

  // A page from the browser's cache has its fields as they were left, which is for the next page.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) for (const form of findAll<HTMLFormElement>("form.filters")) form.reset();
  });

  onShortcut(["/"], (event) => {
    event.preventDefault();
    const box = find<HTMLInputElement>(TEXT_BOX);
    if (!box) return find("#to-search")?.click();
    box.focus();
    box.select();
  });
}
