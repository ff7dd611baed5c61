/** Indexes become versioned and rebuildable. See `indexes/`. */
export const INDEX_CHANGES = [
  // A building generation has every version before next_version, and that one up to next_line, in next_piece pieces.
  // Of several that have failed, the one with the fewest failures is tried first.
  `CREATE TABLE indexes (
     project      INTEGER NOT NULL,
     name         TEXT NOT NULL,
     version      INTEGER NOT NULL,
     state        TEXT NOT NULL CHECK (state IN ('building', 'serving', 'retired')),
     next_version INTEGER NOT NULL DEFAULT 0,
     next_line    INTEGER NOT NULL DEFAULT 1,
     next_piece   INTEGER NOT NULL DEFAULT 0,
     failures     INTEGER NOT NULL DEFAULT 0,
     is_merged    INTEGER NOT NULL DEFAULT 0,
     retired_at   INTEGER,
     PRIMARY KEY (project, name, version)
   ) WITHOUT ROWID`,
  `INSERT INTO indexes (project, name, version, state)
   SELECT CAST(replace(t.name, 'span_text_', '') AS INTEGER), i.value, 1, 'serving'
   FROM sqlite_master t, json_each('["words", "names"]') i
   WHERE t.name GLOB 'span_text_[0-9]*' AND t.sql LIKE 'CREATE VIRTUAL TABLE%'`,

  "DROP INDEX refs_by_branch",
  "CREATE INDEX refs_by_branch ON refs (project, branch)",

  "ALTER TABLE snapshots ADD COLUMN stamp TEXT",
  "UPDATE snapshots SET stamp = hex(randomblob(8))",

  "CREATE TABLE write_probe (id INTEGER PRIMARY KEY, filler BLOB)",

  // A large file arrives in parts. Until it is whole, these count what has come.
  "ALTER TABLE versions ADD COLUMN received_parts INTEGER NOT NULL DEFAULT 0",
  "ALTER TABLE versions ADD COLUMN sweep_failures INTEGER NOT NULL DEFAULT 0",
];
