/** The versions from one number to another, both included. */
export type Run = [first: number, last: number];

/**
 * Some files, as runs of version numbers. An ingest numbers its files in order of path, so a whole
 * snapshot or a folder is a few runs, however many files it has.
 */
export class FileSet {
  readonly size: number;

  /** The runs rise, and no two touch. */
  constructor(readonly runs: Run[] = []) {
    this.size = runs.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  }

  static of(versions: number[]): FileSet {
    return FileSet.#joining(versions.map((version) => [version, version]));
  }

  static #joining(runs: Run[]): FileSet {
    const joined: Run[] = [];
    for (const [first, last] of runs.sort((a, b) => a[0] - b[0])) {
      const previous = joined.at(-1);
      if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
      else joined.push([first, last]);
    }
    return new FileSet(joined);
  }

  has(version: number): boolean {
    let low = 0;
    let high = this.runs.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const run = this.runs[middle] as Run;
      if (version < run[0]) high = middle;
      else if (version > run[1]) low = middle + 1;
      else return true;
    }
    return false;
  }

  plus(other: FileSet): FileSet {
    return FileSet.#joining([...this.runs, ...other.runs]);
  }

  minus(other: FileSet): FileSet {
    const left: Run[] = [];
    let at = 0;
    for (let [first, last] of this.runs) {
      for (let hole = other.runs[at]; hole && hole[0] <= last; hole = other.runs[++at]) {
        if (hole[0] > first) left.push([first, hole[0] - 1]);
        first = Math.max(first, hole[1] + 1);
        // It may reach into the next run too.
        if (hole[1] > last) break;
      }
      if (first <= last) left.push([first, last]);
    }
    return new FileSet(left);
  }

  *[Symbol.iterator](): Generator<number> {
    for (const [first, last] of this.runs) for (let version = first; version <= last; version++) yield version;
  }
}
