/** Takes out of a report what says nothing about its subject, and would match the code that prints versions. */

/** A terminal's colour codes, also as they look after a log or a page has lost or spelled out the escape character. */
const ESCAPE = String.raw`\x1b|\\(?:e|x1[bB]|033|u001[bB])|\^\[|[\u241b\ufffd]`;
const COLOUR = new RegExp(String.raw`(?:${ESCAPE})\[[\d;?]{0,20}[A-Za-z]|\[\d[\d;]{0,20}m`, "g");
/** A trace inside a JSON log line has its line breaks spelled out. */
const SPELLED_BREAK = /(?:\\r)?\\n(?= {2}|\\t)(?:\\t)?/g;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** A Markdown heading, or a line in bold that stands for one. A single `#` starts a comment in pasted code too. */
const HEADING = /^(?:#{2,} .{0,80}|\*\*[^*\n]{0,80}\*\*:?)\s*$/;
/** The section of an issue form in which people list what they have installed. */
const ABOUT_SETUP = /versions?\b|environment|system (?:info|details)|platform|\bOS\b|dependencies|your setup/i;
/** What an issue form adds by itself. */
const FORM_LINE = /^(?:_No response_|\s*- \[[ x]\] .*)$/;
/** `numpy: 1.18.4`, `- Node version: v20.1` or `pytest   6.0.1`. */
const VERSION_LINE = /^[\s*-]{0,8}[\w. -]{1,40}?(?::|==| )\s{0,40}(?:None\s*$|v?\d+\.\d+\.\d|v?\d+\.\d+\s*$)/;
/** Any line of a list of settings. */
const SETTING_LINE = /^[\s*-]{0,8}[\w. -]{1,40}(?::|==)|^\s*$|^\[/;
/** A list of settings with this many versions is all about the setup. */
const VERSIONS_IN_LIST = 3;
/** The folders of an absolute path but the last, which are another machine's. */
const FOREIGN_FOLDERS = /(?<![\w./\\-])(?:[A-Za-z]:|~)?(?:[/\\][\w.@+-]{1,80}(?=[/\\][\w.@+-]{1,80}[/\\])){1,30}/g;
const ADDRESS = /\bhttps?:\/\/[^\s)>\]]+/g;

/** A link to a file of a repository has words of the code. Any other has none. */
function fileLinkedBy(address: string): string {
  return /\/blob\/[^/]+\/([^#?]+)/.exec(address)?.[1] ?? "";
}

function withoutSetupSections(lines: string[]): string[] {
  let isInSetup = false;
  return lines.filter((line) => {
    if (!HEADING.test(line)) return !isInSetup;
    isInSetup = ABOUT_SETUP.test(line);
    return false;
  });
}

function withoutVersionLists(lines: string[]): string[] {
  const runs: string[][] = [[]];
  for (const line of lines) {
    if (SETTING_LINE.test(line) || VERSION_LINE.test(line)) runs.at(-1)?.push(line);
    else runs.push([line], []);
  }
  return runs.filter((run) => run.filter((line) => VERSION_LINE.test(line)).length < VERSIONS_IN_LIST).flat();
}

/** A pasted text as it looked on the screen. */
export function asPlainText(pasted: string): string {
  return pasted.replace(COLOUR, "").replace(/\r\n?/g, "\n").replace(SPELLED_BREAK, "\n  ").trim();
}

export function withoutNoise(body: string): string {
  const lines = body.replace(COMMENT, "").replace(ADDRESS, fileLinkedBy).replace(FOREIGN_FOLDERS, "").split("\n");
  return withoutVersionLists(withoutSetupSections(lines))
    .filter((line) => !FORM_LINE.test(line))
    .join("\n");
}
