import { expect } from "vitest";
import { filesOf } from "../graph/fixture.ts";
import { pagesOf } from "../grep/ripgrep.ts";
import { hiveWith } from "../support/hive.ts";

const MARK = / +«(.+)»$/gm;

/** A fixture's files without their marks, and what the marks say: `«call»`, `«call?»` if by name, or `«elsewhere»`. */
export function marked(fixture) {
  const order = (path) => `${Number(path.endsWith(".md"))} ${path}`;
  const files = Object.entries(filesOf(fixture)).sort(([a], [b]) => (order(a) < order(b) ? -1 : 1));
  const marks = files.flatMap(([path, text]) =>
    text.split("\n").flatMap((line, at) => [...line.matchAll(MARK)].map(([, mark]) => `${path}:${at + 1} ${mark}`)),
  );
  const listed = marks.filter((mark) => !mark.endsWith("elsewhere"));
  const plain = Object.fromEntries(files.map(([path, text]) => [path, text.replace(MARK, "")]));
  return { files: plain, expected: { listed, total: listed.length, elsewhere: marks.length - listed.length } };
}

export const rowOf = ({ project, source_path, line, kind, confidence }) =>
  `${project ? `${project}:` : ""}${source_path}:${line} ${kind}${confidence === "by_name" ? "?" : ""}`;

/** Checks every mark, in one page and in pages of two lines. */
export async function check(term, fixture) {
  const { files, expected } = marked(fixture);
  const hive = await hiveWith(files);
  for (const limit of [100, 2]) {
    const pages = await pagesOf(hive, "kairos_references", { term, limit });
    const { total, elsewhere, complete } = pages.at(-1);
    const listed = pages.flatMap((page) => page.references.map(rowOf));
    expect({ listed, total, elsewhere, complete }).toEqual({ ...expected, complete: true });
  }
  return hive;
}
