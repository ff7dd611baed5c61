import { servesTests } from "../../model/file-roles.ts";
import type { FileLookup, Term } from "../../model/graph.ts";
import { groupBy } from "../../model/lists.ts";
import { comparePaths } from "../../model/paths.ts";
import { ALL_FILES, type ListedFile, type LoadedFiles, type LookupResult } from "./loaded-files.ts";
import type { Node } from "./nodes.ts";

export interface UsingFilesOptions {
  /** The nodes that the question is about. All their users are read, a portion at a time. */
  starts: Node[];
  /** Which portion, from 0, and how many bytes of content make one. */
  portion: number;
  portionBytes: number;
  /** The files read for the users of any other node. A name that more files use is a hub, and is cut. */
  maxFiles: number;
  /** The files of a well, which are read first. */
  prefers?(path: string): boolean;
}

/** So few are nearly always one portion, so their content need not wait for their list. */
const FILES_IN_ANY_PORTION = 200;

export function everyUser(term: Term): FileLookup {
  return { terms: [term], limit: ALL_FILES, contentUpTo: FILES_IN_ANY_PORTION };
}

const ordered = new WeakMap<ListedFile[], ListedFile[]>();

/** By path, and so the same for any history of the ref, with the tests and their helpers last. */
function productFirst(listed: ListedFile[]): ListedFile[] {
  const known = ordered.get(listed);
  if (known) return known;
  const byPath = listed.toSorted((a, b) => comparePaths(a.path, b.path));
  const byRole = groupBy(byPath, ({ path }) => servesTests(path));
  const files = [false, true].flatMap((isTest) => byRole.get(isTest) ?? []);
  ordered.set(listed, files);
  return files;
}

/** Decides which files are read in search of a node's users. */
export class UsingFiles {
  /** Whether a start has users in a later portion. */
  hasMorePortions = false;
  readonly #starts: Set<Node>;

  constructor(
    private readonly loaded: LoadedFiles,
    private readonly options: UsingFilesOptions,
  ) {
    this.#starts = new Set(options.starts);
  }

  isStart(node: Node): boolean {
    return this.#starts.has(node);
  }

  /** Files that have the term. Where not all are read, those that also have `near` come first. */
  find(node: Node, term: Term, near?: Term): LookupResult {
    const { loaded } = this;
    if (this.isStart(node)) {
      const listed = loaded.list(everyUser(term));
      return { files: loaded.load(this.#portionOf(listed)), complete: listed.length <= ALL_FILES };
    }
    const { maxFiles: limit, prefers } = this.options;
    const first = loaded.find({ terms: [term], limit });
    const nearby = near === undefined ? [] : loaded.find({ terms: [term, near], limit }).files;
    const inWell = prefers && loaded.list({ ...everyUser(term), contentUpTo: 0 }).filter(({ path }) => prefers(path));
    const preferred = loaded.load(inWell?.slice(0, limit) ?? []);
    return {
      files: [...new Set([...preferred, ...nearby, ...first.files])],
      complete: inWell ? inWell.length <= limit : first.complete,
    };
  }

  #portionOf(listed: ListedFile[]): ListedFile[] {
    const { portion, portionBytes } = this.options;
    let before = 0;
    return productFirst(listed).filter(({ bytes }) => {
      const own = Math.floor(before / portionBytes);
      before += bytes;
      if (own > portion) this.hasMorePortions = true;
      return own === portion;
    });
  }
}
