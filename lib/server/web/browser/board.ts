import { openDialog, showBlankDialog } from "./dialogs.ts";
import { fieldsOf, find, findAll, on, onShortcut } from "./dom.ts";
import { change } from "./forms.ts";

const ARROWS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The card moves at once, so that the next key acts on it where it now is. A refusal puts it back. */
function move(card: HTMLElement, place: HTMLElement): void {
  const { move: url, finish } = card.dataset;
  const form = find<HTMLFormElement>("#move");
  if (!url || !finish || !form) return;
  const { status = "" } = place.dataset;
  if (status === "done") return void openDialog(finish);
  const from = card.closest<HTMLElement>("[data-status]")?.dataset.status ?? "";
  const hadFocus = card.contains(document.activeElement);
  find("ul", place)?.prepend(card);
  card.classList.add("unsaved");
  if (hadFocus) find("a", card)?.focus();
  const fields = fieldsOf(form);
  fields.set("status", status);
  // The move is refused if an agent has moved the task since this page showed it.
  fields.set("from_status", from);
  void change(url, fields);
}

function endDrag(): void {
  for (const element of findAll(".dragging, .over")) element.classList.remove("dragging", "over");
}

function startDragging(): void {
  on("dragstart", ".card[draggable]", (card, { dataTransfer }) => {
    dataTransfer?.setData("text/plain", find<HTMLAnchorElement>("a", card)?.href ?? "");
    card.classList.add("dragging");
  });
  on("dragover", "body", (_, event) => {
    const card = find(".dragging");
    for (const place of findAll("[data-status]")) {
      const isTarget = card !== undefined && place.contains(event.target as Node) && !place.contains(card);
      place.classList.toggle("over", isTarget);
      if (isTarget) event.preventDefault();
    }
  });
  on("drop", ".over", (place, event) => {
    event.preventDefault();
    const card = find(".dragging");
    endDrag();
    if (card) move(card, place);
  });
  on("dragend", "body", endDrag);
}

function neighbour(card: HTMLElement, column: HTMLElement, across: number, down: number): HTMLElement {
  const columns = findAll(".column").filter((other) => find(".card", other));
  const cards = findAll(".card", columns[columns.indexOf(column) + across] ?? column);
  const row = findAll(".card", column).indexOf(card) + down;
  return cards[Math.min(row, cards.length - 1)] ?? card;
}

function pressArrow(event: KeyboardEvent): void {
  if (!find(".board")) return;
  event.preventDefault();
  const [across = 0, down = 0] = ARROWS[event.key] ?? [];
  const card = (event.target as Element).closest<HTMLElement>(".card");
  const column = card?.closest<HTMLElement>(".column");
  if (!card || !column) {
    find(".card a")?.focus();
  } else if (!event.shiftKey) {
    find("a", neighbour(card, column, across, down))?.focus();
  } else if (across !== 0) {
    const places = findAll("[data-status]");
    const place = places[places.indexOf(column) + across];
    if (place) move(card, place);
  }
}

/** Moves cards by drag and by keyboard. */
export function startBoard(): void {
  startDragging();
  onShortcut(Object.keys(ARROWS), pressArrow);
  onShortcut(["c"], (event) => showBlankDialog("new-task") && event.preventDefault());
}
