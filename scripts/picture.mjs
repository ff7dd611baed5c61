// Draws what scripts/two-agents.mjs prints as a terminal, for the README. Run it with `npm run picture`.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { html } from "hono/html";

const COLUMNS = 104;
const [CHAR_WIDTH, LINE_HEIGHT, MARGIN] = [7.85, 20, 20];
const COLOURS = { deed: "#e6e6e6", warning: "#f5b83d" };

const script = fileURLToPath(new URL("two-agents.mjs", import.meta.url));
const printed = execFileSync(process.execPath, [script], { encoding: "utf8" }).trimEnd();

/** What the hook says is indented. */
function rowsOf(line) {
  const isWarning = line.startsWith(" ");
  const pieces = line.trim().match(new RegExp(`\\S.{0,${COLUMNS - 3}}(?=\\s|$)`, "g")) ?? [""];
  return pieces.map((text) => ({ text, indent: isWarning ? 2 : 0, colour: COLOURS[isWarning ? "warning" : "deed"] }));
}

const rows = printed.split("\n").flatMap(rowsOf);
const texts = rows.map(({ text, indent, colour }, index) => {
  const [x, y] = [MARGIN + indent * CHAR_WIDTH, MARGIN + (index + 0.7) * LINE_HEIGHT];
  return html`<text x="${x}" y="${y}" fill="${colour}">${text}</text>`;
});
const [width, height] = [COLUMNS * CHAR_WIDTH + 2 * MARGIN, rows.length * LINE_HEIGHT + 2 * MARGIN];
const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="monospace" font-size="13">
<title>Two agents, and the warning that each gets unasked</title>
<rect width="100%" height="100%" rx="10" fill="#1c1c1f"/>
${texts.join("\n")}
</svg>
`;
writeFileSync(process.argv[2], svg);
console.log(printed);
