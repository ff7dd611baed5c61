import type { Forge, Ref } from "../model/catalog.ts";
import { encodePath } from "../model/paths.ts";

export interface Place {
  path: string;
  start_line: number;
  end_line: number;
  page?: number | null;
}

export interface Provenance {
  source_path: string;
  start_line: number;
  end_line: number;
  locator_str: string;
  page?: number;
}

export interface Located {
  provenance: Provenance;
  source_link: string;
}

export interface LinkBase {
  project: string;
  ref: Ref;
  /** The project's root on the caller's machine. */
  root?: string;
  /** The workspace's own address. */
  origin?: string;
}

const FORGE_HOSTS: Record<string, Forge> = {
  "github.com": "github",
  "gitlab.com": "gitlab",
  "bitbucket.org": "bitbucket",
  "codeberg.org": "gitea",
};

/** GitHub shows these rendered, without line anchors, unless asked for the plain text. */
const RENDERED = /\.(md|markdown|mdx|rst|adoc|org|csv|tsv|ipynb)$/i;

const PERMALINKS: Record<Forge, (commit: string, path: string, place: Place) => string> = {
  github: (commit, path, at) =>
    `blob/${commit}/${path}${RENDERED.test(path) ? "?plain=1" : ""}#L${at.start_line}-L${at.end_line}`,
  gitlab: (commit, path, at) => `-/blob/${commit}/${path}#L${at.start_line}-${at.end_line}`,
  bitbucket: (commit, path, at) => `src/${commit}/${path}#lines-${at.start_line}:${at.end_line}`,
  gitea: (commit, path, at) => `src/commit/${commit}/${path}#L${at.start_line}-L${at.end_line}`,
};

function permalink({ source }: Ref, place: Place): string | undefined {
  const { remote, commit, prefix = "", uncommitted = [] } = source;
  const host = remote?.split("/")[0] ?? "";
  const forge = source.forge ?? (Object.hasOwn(FORGE_HOSTS, host) ? FORGE_HOSTS[host] : undefined);
  if (!forge || !remote || !commit || uncommitted === "all" || uncommitted.includes(place.path)) return undefined;
  const link = `https://${remote}/${PERMALINKS[forge](commit, encodePath(prefix + place.path), place)}`;
  return place.page ? link.replace(/#.*/, `#page=${place.page}`) : link;
}

/** The path of the workspace's own page for a file. */
export function sourcePagePath(project: string, ref: string, path: string, line?: number): string {
  const anchor = line === undefined ? "" : `#L${line}`;
  return `/p/${encodeURIComponent(project)}/source/${encodePath(path)}?ref=${encodeURIComponent(ref)}${anchor}`;
}

/** Where some lines are: on the caller's disk if it named its directory, else on the forge or in the workspace. */
export function locate({ project, ref, root, origin = "" }: LinkBase, place: Place): Located {
  const { path, start_line, end_line, page } = place;
  // A drive's colon stays as it is: file:///C:/dev/shop.
  const onDisk = root && encodePath(`${root}/${path}`).replace(/^([A-Za-z])%3A/, "/$1:");
  // A share's machine is the address's host: file://server/dev/shop.
  const address = onDisk && `file:${onDisk.startsWith("//") ? "" : "//"}${onDisk}`;
  const locator_str = `${address || path}#${start_line},${end_line}`;
  const source_link = onDisk
    ? `vscode://file${onDisk}:${start_line}`
    : (permalink(ref, place) ?? origin + sourcePagePath(project, ref.name, path, start_line));
  return { provenance: { source_path: path, start_line, end_line, locator_str, ...(page && { page }) }, source_link };
}
