/** Edits of files that are the user's too. Each can be made again, and undone. */

/**
 * Both take a file's text with LF line ends. An edit that would overwrite what the user wrote throws,
 * and its message says why the file is kept.
 */
export interface Edit {
  /** The text is undefined where there is no file yet. */
  apply(text: string | undefined): string;
  /** Gives nothing when nothing of the user's is left. */
  undo(text: string): string | undefined;
}

const BEGIN = "<!-- kairos:begin (kairos init --agents rewrites what is between these two markers) -->";
const END = "<!-- kairos:end -->";
const SECTION = /^<!-- kairos:begin .*-->$[\s\S]*?^<!-- kairos:end -->\n?/m;
const SCRIPT_MARK = "// kairos init --agents rewrites this file. Delete this line to keep changes of your own.\n";
const USERS_OWN = "it holds your own text; delete it to get ours";

export function appended(text: string, addition: string): string {
  if (text === "") return addition;
  return `${text}${text.endsWith("\n") ? "" : "\n"}${text.endsWith("\n\n") ? "" : "\n"}${addition}`;
}

/** Takes out what `appended` added, with the blank line before it. */
export function without(text: string, part: RegExp): string | undefined {
  const found = part.exec(text);
  if (!found) return text;
  const rest = text.slice(0, found.index).replace(/\n\n$/, "\n") + text.slice(found.index + found[0].length);
  return rest.trim() === "" ? undefined : rest;
}

function hasSection(text: string): boolean {
  const markers = text.match(/^<!-- kairos:(begin|end) /gm)?.length ?? 0;
  if (markers === 0 || (markers === 2 && SECTION.test(text))) return markers > 0;
  throw new Error("its kairos:begin and kairos:end markers are not one pair; mend or remove them");
}

/** Keeps one marked section of a Markdown file up to date, and adds it at the end if there is none. */
export function markedSection(body: string): Edit {
  const section = `${BEGIN}\n${body.trim()}\n${END}\n`;
  return {
    apply: (text = "") => (hasSection(text) ? text.replace(SECTION, () => section) : appended(text, section)),
    undo: (text) => (hasSection(text) ? without(text, SECTION) : text),
  };
}

/** A Markdown file that is ours alone. One of the same name without the markers is the user's. */
export function markedFile(heading: string, body: string): Edit {
  const section = markedSection(body);
  return {
    apply(text) {
      if (text !== undefined && !SECTION.test(text)) throw new Error(USERS_OWN);
      return section.apply(text ?? heading);
    },
    undo(text) {
      const rest = section.undo(text);
      const isOnlyHeading = rest !== text && /^(---\n[\s\S]*?\n---|# .*)\s*$/.test(rest ?? "");
      return isOnlyHeading ? undefined : rest;
    },
  };
}

/** Likewise for JavaScript. */
export function markedScript(source: string): Edit {
  return {
    apply(text) {
      if (text !== undefined && !text.startsWith(SCRIPT_MARK)) throw new Error(USERS_OWN);
      return SCRIPT_MARK + source;
    },
    undo: (text) => (text.startsWith(SCRIPT_MARK) ? undefined : text),
  };
}

/** Several edits of one file, of which all are made or none. */
export function together(edits: Edit[]): Edit {
  return {
    apply: (text) => edits.reduce((result, edit) => edit.apply(result), text) ?? "",
    undo: (text) =>
      edits.reduce<string | undefined>((rest, edit) => (rest === undefined ? rest : edit.undo(rest)), text),
  };
}
