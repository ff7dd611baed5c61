/** From here on a row keeps its body for good. One that release 0.1.0 left without is filled from Chroma. */
export const BOARD_CHANGES: string[] = [
  // More copies to select by. index_version is that of the rules which made labels, words and text_hash.
  "ALTER TABLE board_records ADD COLUMN parent TEXT",
  "ALTER TABLE board_records ADD COLUMN text_hash TEXT",
  "ALTER TABLE board_records ADD COLUMN index_version TEXT NOT NULL DEFAULT ''",
  "CREATE INDEX board_by_parent ON board_records (project, parent) WHERE parent IS NOT NULL",
  `CREATE INDEX board_by_index_version ON board_records (project, index_version)
   WHERE kind IN ('task', 'memory') AND body IS NOT NULL`,

  "CREATE TABLE board_settings (project TEXT PRIMARY KEY, settings TEXT NOT NULL) WITHOUT ROWID",

  // sequence is the entry's row. vector is null for a text that the model refused.
  `CREATE TABLE board_vectors (
     sequence  INTEGER PRIMARY KEY,
     model     TEXT NOT NULL,
     text_hash TEXT NOT NULL,
     vector    BLOB
   )`,

  // One row for each Chroma database that has been used: how far its records have been read in, and up to which of
  // our rows they have been compared in the present round.
  `CREATE TABLE board_copies (
     source      TEXT PRIMARY KEY,
     read_offset INTEGER NOT NULL DEFAULT 0,
     read_whole  INTEGER NOT NULL DEFAULT 0,
     compared_to INTEGER NOT NULL DEFAULT 0
   ) WITHOUT ROWID`,
];
