import { go } from "fuzzysort";
import { showBlankDialog } from "./dialogs.ts";
import { create, find, on, onShortcut } from "./dom.ts";
import { type Option, showOptions } from "./listbox.ts";
import { placeOf } from "./places.ts";
import { fetchJson, NO_ANSWER } from "./requests.ts";

const BOX = ".finder [role=combobox]";
const FILES_SHOWN = 50;

export interface FileList {
  paths: string[];
  /** The ref has more files than these. */
  truncated: boolean;
}

/** Fetched each time that the finder opens, and searched here at each key. */
const lists = new WeakMap<HTMLInputElement, Promise<FileList | undefined>>();

function open(box: HTMLInputElement, path: string, lines: string): void {
  const url = new URL(box.dataset.source ?? "", location.href);
  url.pathname += `/${path.split("/").map(encodeURIComponent).join("/")}`;
  url.hash = lines;
  find<HTMLDialogElement>("dialog.finder")?.close();
  location.assign(url);
}

async function showMatches(box: HTMLInputElement): Promise<void> {
  if (!lists.has(box)) lists.set(box, fetchJson<FileList>(box.dataset.files ?? ""));
  const list = await lists.get(box);
  if (!list) {
    lists.delete(box);
    return showOptions(box, [], NO_ANSWER);
  }
  const { path: typed, lines } = placeOf(box.value, list.paths);
  const option = (path: string, content: Option["content"]): Option => ({
    content,
    choose: () => open(box, path, lines),
  });
  const options = typed
    ? go(typed, list.paths, { limit: FILES_SHOWN, threshold: 0 }).map((match) =>
        option(
          match.target,
          match.highlight((text) => create("mark", {}, text)),
        ),
      )
    : list.paths.slice(0, FILES_SHOWN).map((path) => option(path, [path]));
  const remarks = [
    options.length === 0 && "No file matches.",
    list.truncated && `Only the first ${list.paths.length.toLocaleString("en-US")} files are searched.`,
  ];
  showOptions(box, options, remarks.filter(Boolean).join(" "));
}

/** Finds a file by a few letters of its path. */
export function startFinder(): void {
  onShortcut(["t"], (event) => showBlankDialog("finder") && event.preventDefault());
  on("focus", BOX, showMatches);
  on("input", BOX, showMatches);
  // Enter may come before the list does.
  on("keydown", `${BOX}[aria-expanded=false]`, async (box: HTMLInputElement, { key }) => {
    if (key !== "Enter") return;
    await showMatches(box);
    find(".finder [role=option]")?.click();
  });
  on("click", "dialog.finder", (dialog: HTMLDialogElement, { target }) => target === dialog && dialog.close());
}
