import { create, find, findAll, on } from "./dom.ts";

/** The list under a text box with the role `combobox`. The keyboard stays in the box. */

export interface Option {
  content: (Node | string)[];
  choose(): void;
}

function listOf(box: HTMLInputElement): HTMLElement {
  return document.getElementById(box.getAttribute("aria-controls") ?? "") as HTMLElement;
}

function activate(box: HTMLInputElement, active: HTMLElement | undefined): void {
  for (const option of findAll("[role=option]", listOf(box))) {
    option.setAttribute("aria-selected", String(option === active));
  }
  box.setAttribute("aria-activedescendant", active?.id ?? "");
  active?.scrollIntoView({ block: "nearest" });
}

/** `remark` stands under the list, and says why it is empty or short. */
export function showOptions(box: HTMLInputElement, options: Option[], remark = ""): void {
  if (!box.isConnected) return;
  const list = listOf(box);
  const items = options.map(({ content, choose }, index) =>
    create("li", { id: `${list.id}-${index}`, role: "option", onclick: choose }, ...content),
  );
  list.replaceChildren(...items);
  list.hidden = items.length === 0;
  list.nextElementSibling?.replaceChildren(remark);
  box.setAttribute("aria-expanded", String(items.length > 0));
  activate(box, items[0]);
}

function press(box: HTMLInputElement, event: KeyboardEvent): void {
  const options = findAll("[role=option]", listOf(box));
  const active = find("[aria-selected=true]", listOf(box));
  if (!active || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) activate(box, options.at((options.indexOf(active) + step) % options.length));
  else if (event.key === "Enter") active.click();
  else return;
  event.preventDefault();
}

export function startListboxes(): void {
  on("keydown", "[role=combobox]", press);
  on("mousedown", "[role=listbox]", (_, event) => event.preventDefault());
}
