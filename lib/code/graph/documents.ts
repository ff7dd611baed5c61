/** What the links and the `code` of a document lead to. */
import { artifactId } from "../../model/ids.ts";
import { MAX_GUESSES } from "./guesses.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import type { Names } from "./names.ts";
import type { Node } from "./nodes.ts";
import { endsWithSegments, fileWithId } from "./roots.ts";
import { nameSegments, splitLink } from "./terms.ts";
import { isProse } from "./values.ts";

/** The file, heading or definition that `path#anchor` names. */
export function linkedNode(loaded: LoadedFiles, target: string): Node | undefined {
  const [path, anchor] = splitLink(target);
  const file = fileWithId(loaded, artifactId(path));
  if (!file || !anchor) return file?.root;
  const line = /^L(\d+)/.exec(anchor)?.[1];
  if (line) return file.nodeAround(Number(line));
  return file.definitions.find(({ name }) => slug(name) === slug(anchor)) ?? file.root;
}

/** The definitions that a name such as `Cart.close` may mean. */
export function mentionedNodes(names: Names, target: string): Node[] {
  const segments = nameSegments(target);
  // `close` may be too common to look up when `Cart` is not.
  const definers = segments.slice(-2).flatMap((segment) => names.definers(segment) ?? []);
  const named = [...new Set(definers.map((node) => node.file))].flatMap((each) => each.named(segments.at(-1) ?? ""));
  const fitting = named.filter((node) => !isProse(node) && !node.isTest && endsWithSegments(node, segments));
  const exact = fitting.filter(({ label }) => label === segments.join("."));
  const nodes = exact.length > 0 ? exact : fitting;
  return nodes.length <= MAX_GUESSES ? nodes : [];
}

/** Forges differ in how they make a heading's anchor, but all keep its letters and digits. */
function slug(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
