import { create, find, on } from "./dom.ts";
import { fetchPage, problemOf } from "./requests.ts";

const NAME = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/gu;
const NOT_A_NAME = ".hljs-keyword, .hljs-literal, .hljs-number";
/** Between the card and the name, or the window's edge. */
const GAP = 6;

interface Name {
  text: string;
  range: Range;
}

/** A listing has no element for each name, which would be too many. So this measures the text that was hit. */
function nameAt({ target, clientX: x, clientY: y }: MouseEvent): Name | undefined {
  const element = target as Element;
  if (element.matches(NOT_A_NAME)) return undefined;
  for (const node of element.childNodes) {
    if (!(node instanceof Text)) continue;
    for (const { 0: text, index } of node.data.matchAll(NAME)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const isHit = (box: DOMRect): boolean => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
      if ([...range.getClientRects()].some(isHit)) return { text, range };
    }
  }
  return undefined;
}

function underline(name: Name | undefined): void {
  if (name) CSS.highlights?.set("name", new Highlight(name.range));
  else CSS.highlights?.delete("name");
}

function closeCard(): void {
  find("body > .symbol")?.remove();
}

/** Under the name, or above it where there is no room. */
function place(card: HTMLElement, name: Name): void {
  const { left, top, bottom } = name.range.getBoundingClientRect();
  const fitsBelow = bottom + card.offsetHeight + GAP < innerHeight || top < card.offsetHeight;
  const furthestLeft = document.documentElement.clientWidth - card.offsetWidth - GAP;
  card.style.left = `${scrollX + Math.max(GAP, Math.min(left, furthestLeft))}px`;
  card.style.top = `${scrollY + (fitsBelow ? bottom + GAP : top - card.offsetHeight - GAP)}px`;
}

function addressOf(name: Name, code: HTMLElement, line: number): string {
  const before = new Range();
  before.setStart(code, 0);
  before.setEnd(name.range.startContainer, name.range.startOffset);
  const url = new URL(find(".listing")?.dataset.symbol ?? "", location.href);
  url.searchParams.set("line", String(line));
  url.searchParams.set("column", String(before.toString().length + 1));
  return url.href;
}

async function showCard(code: HTMLElement, event: MouseEvent): Promise<void> {
  const name = nameAt(event);
  if (!name || !getSelection()?.isCollapsed) return;
  const waiting = create("p", { className: "muted" }, `Looking up ${name.text}…`);
  const card = create("section", { className: "symbol", ariaLabel: name.text, tabIndex: -1 }, waiting);
  const line = Number(code.parentElement?.id.slice(1));
  card.dataset.line = String(line);
  document.body.append(card);
  place(card, name);
  const reply = await fetchPage(addressOf(name, code, line));
  if (!card.isConnected) return;
  const found = reply && find("main .symbol", reply.page);
  card.replaceChildren(...(found?.children ?? [problemOf(reply)]));
  const definition = find<HTMLAnchorElement>("[data-certain]", card);
  if (definition && (event.ctrlKey || event.metaKey)) return definition.click();
  place(card, name);
  card.focus({ preventScroll: true });
}

/** A click on a name in a file offers its definition and its references. With Ctrl or ⌘ it goes to the definition. */
export function startSymbols(): void {
  on("pointerdown", "body", (_, { target }) => (target as Element).closest(".symbol") || closeCard());
  on("keydown", "body", (_, { key }) => key === "Escape" && closeCard());
  on("click", "body > .symbol a", (link) => {
    // Back then leads to the use, and not to wherever the page was opened.
    history.replaceState(null, "", `#L${link.closest<HTMLElement>(".symbol")?.dataset.line}`);
    setTimeout(closeCard);
  });
  on("click", ".listing .line > code", showCard);
  on("mousemove", ".listing .line > code", (_, event) => underline(nameAt(event)));
  on("mouseout", ".listing", () => underline(undefined));
}
