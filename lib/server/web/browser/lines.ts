import { find, findAll, on } from "./dom.ts";

/** `#L10-L20` chooses a range of lines, on whichever page of a long file has them. */
function chosenRange(): [first: number, last: number] | undefined {
  const [, first, last = first] = /^#L(\d+)(?:-L?(\d+))?/.exec(location.hash) ?? [];
  return first ? [Number(first), Number(last)] : undefined;
}

function lineElement(number: number): HTMLElement | null {
  return document.getElementById(`L${number}`);
}

/** "New task here" anchors its task to the chosen lines. */
function offerTask(path: string, first: number, last: number): void {
  const anchor = find<HTMLInputElement>("#task-here [name=anchor]");
  if (anchor) anchor.value = `${path}#${first},${last}`;
  find("#task-here button")?.replaceChildren(
    first === last ? `New task on line ${first}` : `New task on lines ${first}–${last}`,
  );
}

function markLines(): void {
  const { path, lines } = find(".listing")?.dataset ?? {};
  const [first, last] = chosenRange() ?? [];
  if (!path || !first || !last || first > Number(lines)) return;
  for (const line of findAll(".line.chosen")) line.classList.remove("chosen");
  for (let number = first; number <= last && lineElement(number); number++) {
    lineElement(number)?.classList.add("chosen");
  }
  offerTask(path, first, Math.min(last, Number(lines)));
}

function showLines(): void {
  const { lines, linesPerPage } = find(".listing")?.dataset ?? {};
  const [first] = chosenRange() ?? [];
  if (!lines || !first || first > Number(lines)) return;
  markLines();
  lineElement(first)?.scrollIntoView();
  if (lineElement(first)) return;
  const url = new URL(location.href);
  url.searchParams.set("cursor", String(first - 1 - ((first - 1) % Number(linesPerPage))));
  if (url.href !== location.href) location.replace(url);
}

function chooseLine(link: HTMLElement, event: MouseEvent): void {
  event.preventDefault();
  const clicked = Number(link.textContent);
  const from = (event.shiftKey && chosenRange()?.[0]) || clicked;
  const ends = [...new Set([from, clicked])].sort((a, b) => a - b);
  history.replaceState(null, "", `#L${ends.join("-L")}`);
  markLines();
}

export function startLines(): void {
  showLines();
  addEventListener("hashchange", showLines);
  addEventListener("pagechanged", markLines);
  on("click", ".listing .line > a", chooseLine);
  // The server never sees the part of an address after the `#`. A link can also be opened in a new tab or copied.
  for (const type of ["pointerdown", "click"] as const) {
    on(type, "a[data-keeps-lines]", (link: HTMLAnchorElement) => {
      link.hash = location.hash;
    });
  }
}
