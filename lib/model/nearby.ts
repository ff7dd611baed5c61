/**
 * Where the store is a file in the uploader's own process, the parsing threads draw up the writes
 * for their files, tokens and all, and the main thread only runs them.
 */

/** The rows that an upload has reserved for some files. */
export interface Places {
  project: number;
  /** For each file in turn. */
  versions: number[];
}

/** A write that can cross between threads. Only the store looks into it. */
export interface DrawnWrite {
  versions: number[];
  statements: { strings: string[]; values: unknown[] }[];
}

/** The store, for one upload. */
export interface NearbyStore {
  placesOf(files: { path: string; sha256: string }[]): Promise<Places>;
  /** False, with nothing written, when another upload has stored some of the files meanwhile. */
  write(drawn: DrawnWrite): Promise<boolean>;
}
