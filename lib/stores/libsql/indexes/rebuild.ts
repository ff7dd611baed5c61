/**
 * Builds today's version of an index from the stored facts, while an older one serves. Each step is one write, so it
 * may be killed at any point, and any number of processes may take steps at once.
 */
import sql, { type Sql } from "sql-template-tag";
import { type Database, json, list } from "../database.ts";
import { createGeneration, INDEXES, indexOf, isGeneration, type StoredGeneration } from "./generations.ts";
import { type Cursor, readPieces } from "./pieces.ts";

type Building = StoredGeneration & Cursor;

/** A project that has indexes, but not today's version of some. */
async function findOutdated(db: Database): Promise<{ project: number; name: string }[]> {
  const wanted = Object.fromEntries(INDEXES.map(({ name, version }) => [name, version]));
  const rows = await db.read<{ project: number; name: string }>(sql`
    SELECT p.key AS project, wanted.key AS name
    FROM projects p CROSS JOIN json_each(${json(wanted)}) wanted
    WHERE EXISTS (SELECT 1 FROM indexes WHERE project = p.key)
      AND NOT EXISTS (SELECT 1 FROM indexes WHERE project = p.key AND name = wanted.key AND version >= wanted.value)
    LIMIT ${INDEXES.length}`);
  return rows.filter(({ project }) => project === rows[0]?.project);
}

function retireOthers({ project, name, version }: StoredGeneration, state: string, now: number): Sql {
  return sql`
    UPDATE indexes SET state = 'retired', retired_at = ${now}
    WHERE project = ${project} AND name = ${name} AND version < ${version} AND state = ${state}`;
}

async function begin(db: Database, project: number, outdated: string[], now: number): Promise<void> {
  await db.write([
    ...INDEXES.filter(({ name }) => outdated.includes(name)).flatMap((index) => [
      ...createGeneration(index, project, "building"),
      retireOthers({ project, name: index.name, version: index.version }, "building", now),
    ]),
    // The new generations lack the parts that have come so far, so such a file must be sent again.
    sql`
      UPDATE versions SET received_parts = -1
      WHERE project = ${project} AND parse_status IS NULL AND received_parts > 0`,
  ]);
}

function isAt(generation: Building): Sql {
  const { next_version, next_line } = generation;
  return sql`EXISTS (
    SELECT 1 FROM indexes
    WHERE ${isGeneration(generation)} AND state = 'building' AND next_version = ${next_version} AND next_line = ${next_line})`;
}

/** Adds the next files to generations that are all at one place, or lets them serve if there are no more. */
async function advance(db: Database, leader: Building, generations: Building[], now: number): Promise<void> {
  const read = await readPieces(db, leader.project, leader);
  if (!read) {
    const swap = generations.flatMap((generation) => [
      retireOthers(generation, "serving", now),
      sql`UPDATE indexes SET state = 'serving' WHERE ${isGeneration(generation)}`,
    ]);
    await db.writeIf(isAt(leader), swap);
    return;
  }
  const { pieces, next } = read;
  const versions = pieces.map(({ version }) => version);
  // An upload writes to a building generation too, so it may have some of these already.
  const begun = pieces.filter(({ number }) => number === 0).map(({ version }) => version);
  const noneSwept = sql`(SELECT count(*) FROM versions WHERE id IN ${list(versions)}) = ${versions.length}`;
  await db.writeIf(
    sql`${isAt(leader)} AND ${noneSwept}`,
    generations.flatMap((generation) => [
      ...indexOf(generation).remove(generation, begun),
      ...indexOf(generation).add(generation, pieces),
      sql`
        UPDATE indexes
        SET next_version = ${next.next_version}, next_line = ${next.next_line}, next_piece = ${next.next_piece},
            is_merged = 0
        WHERE ${isGeneration(generation)}`,
    ]),
  );
}

/** One bounded step. False when every index of every project is today's. */
export async function rebuildStep(db: Database, now: number): Promise<boolean> {
  const [outdated, building] = await Promise.all([
    findOutdated(db),
    db.read<Building>(sql`
      SELECT project, name, version, next_version, next_line, next_piece
      FROM indexes
      WHERE state = 'building' AND project IN (SELECT key FROM projects)
      ORDER BY failures, project
      LIMIT ${INDEXES.length}`),
  ]);
  if (outdated[0]) {
    const names = outdated.map(({ name }) => name);
    await begin(db, outdated[0].project, names, now);
    return true;
  }
  const [leader] = building;
  if (!leader) return false;
  const together = building.filter(
    ({ project, next_version, next_line }) =>
      project === leader.project && next_version === leader.next_version && next_line === leader.next_line,
  );
  try {
    await advance(db, leader, together, now);
  } catch (error) {
    // The other projects go first from now on.
    await db.write([sql`UPDATE indexes SET failures = failures + 1 WHERE project = ${leader.project}`]);
    throw error;
  }
  return true;
}
