import morphdom from "morphdom";
import { find } from "./dom.ts";
import { restoreDrafts } from "./drafts.ts";

/** The package's types describe a CommonJS module, and the bundle takes its ES module. */
const morph = morphdom as unknown as typeof morphdom.default;

const FIELDS = "input:not([type=hidden]), textarea, select";

/** What a person has typed, ticked or unfolded is theirs, and no newer page changes it. */
function shouldUpdate(shown: HTMLElement, newer: HTMLElement): boolean {
  const isSameField = shown.getAttribute("name") === newer.getAttribute("name");
  if (isSameField && shown.matches(FIELDS) && newer.matches(FIELDS)) return false;
  if (shown instanceof HTMLDetailsElement) newer.toggleAttribute("open", shown.open);
  return !shown.isEqualNode(newer);
}

/** An element loses the focus and the selection when it is moved, as a card is. This gives a way to put them back. */
function markPlace(): () => void {
  const focused = document.activeElement as HTMLElement;
  const selection = getSelection() as Selection;
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = selection;
  const texts = [anchorNode, focusNode].map((node) => node?.textContent);
  return () => {
    if (document.activeElement !== focused) {
      (focused.isConnected ? focused : find("main"))?.focus({ preventScroll: true });
    }
    const isIntact = [anchorNode, focusNode].every((node, end) => node?.isConnected && node.textContent === texts[end]);
    if (!isCollapsed && isIntact && anchorNode && focusNode) {
      selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    }
  };
}

/** Makes the whole page match a newer copy, and touches only what differs. An open dialog is left alone. */
export function showPage(page: Document): void {
  const restorePlace = markPlace();
  document.title = page.title;
  for (const part of [".sidebar", "main"]) {
    const [shown, newer] = [find(part), find(part, page)];
    if (shown && newer) morph(shown, newer, { onBeforeElUpdated: shouldUpdate });
  }
  find("#blank-dialogs")?.replaceWith(find("#blank-dialogs", page) ?? "");
  restoreDrafts(find("main") ?? document);
  restorePlace();
  dispatchEvent(new Event("pagechanged"));
}
