/** A report on changes as text: each list under a heading with its total, grouped by file. */
import { groupBy } from "../../model/lists.ts";
import { oneLine, plural } from "../../model/text.ts";
import type { Reading } from "../context.ts";
import { renderReading } from "../render.ts";
import type { ShownBase } from "./base.ts";
import type { ChangedFile, ChangedSymbol, CodeLists } from "./code-report.ts";

/** The tests after these are named without the way that leads to them. */
const TESTS_EXPLAINED = 8;

export type CodeReport = CodeLists &
  Reading & { project?: string; base: ShownBase; totals: Record<keyof CodeLists, number> };

export function section(title: string, total: number, shown: number, lines: string[]): string[] {
  if (shown === 0) return [];
  return [`${title} (${shown < total ? `${shown} of ${total}` : total}):`, ...lines.map((line) => `  ${line}`)];
}

function renderSymbol(symbol: ChangedSymbol): string {
  const { change, qualified_name, previous_name, previous_path, start_line, signature_changed } = symbol;
  const name = previous_name ? `${previous_name} to ${qualified_name}` : qualified_name;
  const signature = signature_changed
    ? `, signature was \`${symbol.previous_signature}\`, is \`${symbol.signature}\``
    : "";
  const line = change === "removed" ? "" : `${start_line}: `;
  return `  ${oneLine(`${line}${change} ${name}${previous_path ? ` (from ${previous_path})` : ""}${signature}`)}`;
}

/** The members of what was added or removed whole go without saying. */
function outermost(symbols: ChangedSymbol[]): ChangedSymbol[] {
  const isInside = (inner: ChangedSymbol, outer: ChangedSymbol): boolean =>
    outer.change === inner.change && inner.qualified_name.startsWith(`${outer.qualified_name}.`);
  return symbols.filter(
    (symbol) => !["added", "removed"].includes(symbol.change) || !symbols.some((other) => isInside(symbol, other)),
  );
}

function renderFiles({ files, symbols }: CodeLists): string[] {
  const symbolsOf = groupBy(symbols, ({ source_path }) => source_path);
  const listed = new Map(files.map((file) => [file.source_path, file]));
  const renderFile = (path: string, file?: ChangedFile): string =>
    oneLine(
      !file || file.change === "changed"
        ? path
        : `${path} ${file.change}${file.previous_path ? ` from ${file.previous_path}` : ""}`,
    );
  return [...new Set([...listed.keys(), ...symbolsOf.keys()])].flatMap((path) => [
    renderFile(path, listed.get(path)),
    ...outermost(symbolsOf.get(path) ?? []).map(renderSymbol),
  ]);
}

function renderDangling({ dangling }: CodeLists): string[] {
  return [...groupBy(dangling, ({ source_path }) => source_path)].map(([path, uses]) => {
    const byName = groupBy(uses, ({ name, confidence }) => (confidence === "by_name" ? `${name} (a guess)` : name));
    const names = [...byName].map(([name, same]) => `${name} on ${same.map(({ line }) => line).join(", ")}`);
    return oneLine(`${path}: ${names.join("; ")}`);
  });
}

function renderAffected({ affected }: CodeLists): string[] {
  const byFile = groupBy(affected, ({ project, source_path }) =>
    project ? `${project}: ${source_path}` : source_path,
  );
  return [...byFile].map(([file, users]) => {
    const uses = users.map(({ qualified_name, source_path, line, via, confidence }) => {
      const user = qualified_name === source_path ? "" : ` ${qualified_name}`;
      return `${line}${user} → ${via}${confidence === "by_name" ? " (a guess)" : ""}`;
    });
    return oneLine(`${file}: ${uses.join("; ")}`);
  });
}

function renderTests({ tests }: CodeLists): string[] {
  const rest = tests.slice(TESTS_EXPLAINED).map(({ source_path }) => source_path);
  const explained = tests.slice(0, TESTS_EXPLAINED).map(({ source_path, reason }) => `${source_path} ${reason}`);
  return [...explained, ...(rest.length > 0 ? [`then ${rest.join(" ")}`] : [])].map(oneLine);
}

export function renderHeadline(report: CodeReport): string {
  const { base, totals } = report;
  const against = [base.ref, base.commit?.slice(0, 8)].filter(Boolean).join(" ") || "its start";
  const counts =
    totals.files === 0 ? "no changes" : `${plural(totals.files, "file")}, ${plural(totals.symbols, "definition")}`;
  return `${renderReading(report)} against ${against}: ${counts}`;
}

export function renderCodeReport(report: CodeReport): string[] {
  const { totals, dangling, affected, tests } = report;
  return [
    renderHeadline(report),
    ...renderFiles(report),
    ...section("Dangling uses", totals.dangling, dangling.length, renderDangling(report)),
    ...section("Affected, nearest first", totals.affected, affected.length, renderAffected(report)),
    ...section("Tests, best first", totals.tests, tests.length, renderTests(report)),
    ...(totals.files > 0 && totals.tests === 0
      ? ["No test was found that leads to the change. One may still reach it by other ways."]
      : []),
  ];
}
