import { find, findAll, on } from "./dom.ts";
import { notify } from "./notice.ts";

function closeMenus(except?: Node): void {
  for (const menu of findAll<HTMLDetailsElement>(".menu[open]")) menu.open = menu.contains(except ?? null);
}

async function copy(button: HTMLElement): Promise<void> {
  const text = button.previousElementSibling as HTMLElement;
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
    notify("Copied.");
  } catch {
    getSelection()?.selectAllChildren(text);
    notify("This browser lets only you copy. The text is selected.");
  }
}

/** At phone width the menu scrolls sideways. */
function showCurrentPage(): void {
  const item = find("[aria-current=page]");
  item?.parentElement?.scrollTo(item.offsetLeft - innerWidth / 3, 0);
}

function centreGraph(): void {
  const [graph, root] = [find(".graph"), find(".graph .root")];
  if (!graph || !root) return;
  const [around, at] = [graph.getBoundingClientRect(), root.getBoundingClientRect()];
  graph.scrollBy(at.x - around.x - (around.width - at.width) / 2, at.y - around.y - (around.height - at.height) / 2);
}

/** Menus, Copy buttons, and what must be scrolled into view. */
export function startFrame(): void {
  on("click", "body", (_, { target }) => closeMenus(target as Node));
  on("keydown", "body", (_, { key }) => key === "Escape" && closeMenus());
  on("click", "[data-copy]", copy);
  showCurrentPage();
  centreGraph();
}
