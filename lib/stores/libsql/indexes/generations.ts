/** Which version of each index a project has, and the writes that keep all of them in step with the facts. */
import sql, { type Sql } from "sql-template-tag";
import { HiveError } from "../../../model/errors.ts";
import type { Database } from "../database.ts";
import type { Generation, Index, Piece } from "./index.ts";
import { names } from "./names.ts";
import { trigrams } from "./trigrams.ts";
import { words } from "./words.ts";

export const INDEXES: Index[] = [words, names, trigrams];

export interface StoredGeneration extends Generation {
  name: string;
}

export function indexOf({ name, version }: StoredGeneration): Index {
  const index = INDEXES.find((candidate) => candidate.name === name);
  if (index && index.version >= version) return index;
  throw new HiveError(
    "unavailable",
    `A later release built the index "${name}" (version ${version}). Upgrade Kairos Hive.`,
  );
}

export function isGeneration({ project, name, version }: StoredGeneration): Sql {
  return sql`(project = ${project} AND name = ${name} AND version = ${version})`;
}

export function createGeneration(index: Index, project: number, state: "building" | "serving"): Sql[] {
  return [
    ...index.create({ project, version: index.version }),
    sql`
      INSERT OR IGNORE INTO indexes (project, name, version, state)
      VALUES (${project}, ${index.name}, ${index.version}, ${state})`,
  ];
}

/** The generations that serve a project or are being built for it. A change to its files goes to each. */
export class LiveIndexes {
  private constructor(
    readonly project: number,
    readonly generations: StoredGeneration[],
  ) {}

  static async read(db: Database, project: number): Promise<LiveIndexes> {
    const generations = await db.read<StoredGeneration>(sql`
      SELECT project, name, version FROM indexes WHERE project = ${project} AND state != 'retired'`);
    return new LiveIndexes(project, generations);
  }

  /** Holds until a rebuild begins or ends. A write that was made for other generations must not land. */
  get unchanged(): Sql {
    const keys = this.generations.map(({ name, version }) => `${name} ${version}`);
    return sql`(
      SELECT count(*) = ${keys.length} AND total(name || ' ' || version IN (SELECT value FROM json_each(${JSON.stringify(keys)}))) = count(*)
      FROM indexes WHERE project = ${this.project} AND state != 'retired')`;
  }

  /** A project without any has no files yet, so its first generations have nothing to catch up with. */
  createIfNone(): Sql[] {
    return this.generations.length > 0
      ? []
      : INDEXES.flatMap((index) => createGeneration(index, this.project, "serving"));
  }

  add(pieces: Piece[]): Sql[] {
    // Out of order, FTS5 would write a segment for every file.
    const ordered = pieces.toSorted((a, b) => a.version - b.version);
    return this.#change((index, generation) => index.add(generation, ordered));
  }

  remove(versions: number[]): Sql[] {
    return this.#change((index, generation) => index.remove(generation, versions));
  }

  #change(statements: (index: Index, generation: Generation) => Sql[]): Sql[] {
    return [
      ...this.generations.flatMap((generation) => statements(indexOf(generation), generation)),
      sql`UPDATE indexes SET is_merged = 0 WHERE project = ${this.project}`,
    ];
  }
}
