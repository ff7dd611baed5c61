/** A report on changes as text: each list under a heading with its total, grouped by file. */
import type { DanglingPlace } from "../../code/changes/dangling.ts";
import { groupBy } from "../../model/lists.ts";
import { oneLine, plural } from "../../model/text.ts";
import type { Reading } from "../context.ts";
import { renderReading } from "../render.ts";
import type { ShownBase } from "./base.ts";
import type { ChangedFile, ChangedSymbol, CodeLists, Verdict } from "./code-report.ts";

/** The tests after these are named without the way that leads to them. */
const TESTS_EXPLAINED = 8;

export type CodeReport = CodeLists &
  Reading & { project?: string; base: ShownBase; verdict: Verdict; totals: Record<keyof CodeLists, number> };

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

/** One row for each thing that is wrong, with the places where it is. */
function renderDangling(places: DanglingPlace[]): string[] {
  return [...groupBy(places, ({ name, detail }) => `\`${name}\` ${detail}`)].map(([problem, uses]) => {
    const byFile = groupBy(uses, ({ source_path }) => source_path);
    const lines = [...byFile].map(([path, same]) => `${path}:${same.map(({ line }) => line).join(",")}`);
    return oneLine(`${problem}: ${lines.join(" ")}`);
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

function renderVerdict({ verdict: { broken, maybe, unchecked }, totals }: CodeReport): string[] {
  if (totals.files === 0) return [];
  const found = [
    broken > 0 ? `Broken: ${plural(broken, "use")}.` : "No use is broken for sure.",
    ...(maybe > 0 ? [`May be broken: ${plural(maybe, "use")}.`] : []),
  ];
  const isClean = broken + maybe + unchecked.length === 0;
  const gaps = unchecked.length > 0 ? [oneLine(`Not checked: ${unchecked.join("; ")}.`)] : [];
  return [isClean ? "No use is broken." : found.join(" "), ...gaps];
}

export function renderHeadline(report: CodeReport): string {
  const { base, totals } = report;
  const against = [base.ref, base.commit?.slice(0, 8)].filter(Boolean).join(" ") || "its start";
  const counts =
    totals.files === 0 ? "no changes" : `${plural(totals.files, "file")}, ${plural(totals.symbols, "definition")}`;
  return `${renderReading(report)} against ${against}: ${counts}`;
}

export function renderCodeReport(report: CodeReport): string[] {
  const { totals, verdict, dangling, affected, tests } = report;
  const sure = dangling.filter(({ confidence }) => confidence === "resolved");
  const doubtful = dangling.filter(({ confidence }) => confidence !== "resolved");
  return [
    ...renderVerdict(report),
    renderHeadline(report),
    ...section("Broken", verdict.broken, sure.length, renderDangling(sure)),
    ...section("May be broken", verdict.maybe, doubtful.length, renderDangling(doubtful)),
    ...renderFiles(report),
    ...section("Affected, nearest first", totals.affected, affected.length, renderAffected(report)),
    ...section("Tests, best first", totals.tests, tests.length, renderTests(report)),
    ...(tests.length > 0 && tests.length < totals.tests ? ["  Run these now. `tests_only` lists them all."] : []),
    ...(totals.files > 0 && totals.tests === 0
      ? ["No test was found that leads to the change. One may still reach it by other ways."]
      : []),
  ];
}
