const REFRESH_MS = 3000;
const NOTICE_MS = 6000;
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const isTyping = (event) => event.target.closest("input, textarea, select, dialog");
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

let noticeTimer;
function notify(text, failed = false) {
  Object.assign($("#notice"), { textContent: text, className: failed ? "failed" : "" });
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(notify, failed ? 2 * NOTICE_MS : NOTICE_MS, "");
}
if ($("#notice")) notify($("#notice").textContent);

/** Swaps in a newer copy of an element, and keeps the keyboard where it was. */
function replace(element, newer) {
  const focused = document.activeElement;
  element.replaceWith(newer);
  if (focused.isConnected) return;
  const again = document.getElementById(focused.id) ?? $$("a", newer).find((link) => link.href === focused.href);
  (again ?? $("main")).focus({ preventScroll: true });
}

// Forms are sent from here, so that a refusal leaves what was typed in place.

let formsSent = 0;
let shownPath = location.pathname;

function refuse(form, text) {
  if (!form.closest("dialog")) return notify(text, true);
  $(".problem", form)?.remove();
  const problem = Object.assign(document.createElement("p"), { className: "banner problem", textContent: text });
  problem.role = "alert";
  $("footer", form).before(problem);
}

async function send(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const response = await fetch(form.getAttribute("action"), { method: "POST", body });
  const page = await parse(response);
  if (!response.ok) return refuse(form, ($(".problem", page) ?? page.body).textContent);
  // A change may sign its maker out: revoking their own token, say.
  if (!$("#notice", page)) return location.assign(response.url);
  if (response.url !== location.href) history.pushState(null, "", response.url);
  shownPath = location.pathname;
  document.title = page.title;
  // A note that is half written outlasts a move or an edit.
  const [draft, blank] = [document, page].map((within) => $("[name=note]", within));
  if (draft && blank && draft.form !== form) blank.value = draft.value;
  replace($("main"), $("main", page));
  notify($("#notice", page).textContent);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await send(form, event.submitter).catch(() => refuse(form, "The server did not answer. Check that it is running."));
  form.ariaBusy = null;
  formsSent++;
});

addEventListener("popstate", () => location.pathname === shownPath || location.reload());

// The element #live follows the server while agents work.

let version = '"none"';
async function refresh() {
  const isInUse = () => $("dialog[open], [aria-busy], .dragging") || !getSelection().isCollapsed;
  if (!$("#live") || document.hidden || isInUse()) return;
  const sentBefore = formsSent;
  const response = await fetch(location.href, { headers: { "If-None-Match": version } });
  if (response.status === 304) return;
  if (response.redirected) return notify("You are signed out, so this page is out of date. Reload it.", true);
  const page = await parse(response);
  if (!response.ok) return notify($(".problem", page).textContent, true);
  // A change that was made here meanwhile is newer than this reply.
  if (formsSent !== sentBefore || isInUse()) return;
  version = response.headers.get("ETag") ?? version;
  if (!$("#live").isEqualNode($("#live", page))) replace($("#live"), $("#live", page));
}

setTimeout(async function poll() {
  await refresh().catch(() => notify("The server is not answering, so this page may be out of date.", true));
  setTimeout(poll, REFRESH_MS);
}, REFRESH_MS);

// #L10-L20 marks a range of lines, on whichever page of a long file has them.

function markLines() {
  const listing = $(".listing");
  const [first, last = first] = /^#L\d/.test(location.hash) ? location.hash.match(/\d+/g).map(Number) : [];
  if (!listing || !first || first > listing.dataset.lines) return;
  const start = $(`#L${first}`);
  if (!start) {
    const url = new URL(location);
    url.searchParams.set("cursor", first - 1 - ((first - 1) % listing.dataset.linesPerPage));
    return url.href === location.href || location.replace(url);
  }
  for (const line of $$(".line.chosen")) line.classList.remove("chosen");
  for (let number = first; number <= last && $(`#L${number}`); number++) $(`#L${number}`).classList.add("chosen");
  return start;
}
const showLines = () => markLines()?.scrollIntoView?.();
addEventListener("hashchange", showLines);
showLines();

document.addEventListener("click", async (event) => {
  const { target } = event;
  for (const menu of $$(".menu[open]")) if (!menu.contains(target)) menu.open = false;
  if (target.matches(".listing .line > a")) {
    event.preventDefault();
    const from = (event.shiftKey && /\d+/.exec(location.hash)?.[0]) || target.textContent;
    const ends = [...new Set([from, target.textContent])].sort((a, b) => a - b);
    history.replaceState(null, "", `#L${ends.join("-L")}`);
    markLines();
  }
  if (target.matches("[data-copy]")) {
    const text = target.previousElementSibling;
    try {
      await navigator.clipboard.writeText(text.textContent);
      notify("Copied.");
    } catch {
      getSelection().selectAllChildren(text);
      notify("This browser lets only you copy. The text is selected.");
    }
  }
});

document.addEventListener("change", ({ target }) => target.matches(".filters select") && target.form.requestSubmit());

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") for (const menu of $$(".menu[open]")) menu.open = false;
  if (event.key !== "/" || isTyping(event) || hasModifier(event)) return;
  event.preventDefault();
  if ($(".lookup input")) $(".lookup input").select();
  else $("#to-search")?.click();
});

$("[aria-current=page]")?.parentElement.scrollTo($("[aria-current=page]").offsetLeft - innerWidth / 3, 0);

const [graph, root] = [$(".graph"), $(".graph .root")];
if (root) {
  const [around, at] = [graph, root].map((element) => element.getBoundingClientRect());
  graph.scrollBy(at.x - around.x - (around.width - at.width) / 2, at.y - around.y - (around.height - at.height) / 2);
}
function move(card, status) {
  const form = status === "done" ? $("#finish form") : $("#move");
  form.setAttribute("action", card.dataset.move);
  form.elements.status.value = status;
  if (status !== "done") return form.requestSubmit();
  $(".quote", form).textContent = $("a", card).textContent;
  $(".problem", form)?.remove();
  $("#finish").showModal();
}

function dropTarget(event) {
  const [card, target] = [$(".dragging"), event.target.closest?.("[data-status]")];
  return card && target && !target.contains(card) ? target : undefined;
}

function endDrag() {
  for (const element of $$(".dragging, .over")) element.classList.remove("dragging", "over");
}

document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (!target.matches?.(".card")) return;
  dataTransfer.setData("text/plain", $("a", target).href);
  target.classList.add("dragging");
});
document.addEventListener("dragover", (event) => {
  const target = dropTarget(event);
  for (const place of $$("[data-status]")) place.classList.toggle("over", place === target);
  if (target) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const target = dropTarget(event);
  if (!target) return;
  event.preventDefault();
  move($(".dragging"), target.dataset.status);
  endDrag();
});
document.addEventListener("dragend", endDrag);

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function neighbour(card, across, down) {
  const columns = $$(".column").filter((column) => $(".card", column));
  const own = card.closest(".column");
  const cards = $$(".card", columns[columns.indexOf(own) + across] ?? own);
  return cards[Math.min($$(".card", own).indexOf(card) + down, cards.length - 1)];
}

document.addEventListener("keydown", (event) => {
  if (!$(".board") || isTyping(event) || hasModifier(event)) return;
  if (event.key === "c" && $("#new-task")) {
    event.preventDefault();
    return $("#new-task").showModal();
  }
  if (!Object.hasOwn(ARROWS, event.key)) return;
  event.preventDefault();
  const [across, down] = ARROWS[event.key];
  const card = event.target.closest(".card");
  if (!card) return $(".card a")?.focus();
  if (!event.shiftKey) return $("a", neighbour(card, across, down) ?? card).focus();
  const places = $$("[data-status]");
  const target = places[places.indexOf(card.closest(".column")) + across];
  if (across && target && card.dataset.move) move(card, target.dataset.status);
});
