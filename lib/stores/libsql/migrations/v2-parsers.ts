export const PARSER_CHANGES = [
  // The versions of the file's parser and of the masking. Empty when the uploader gave one number for all files.
  "ALTER TABLE versions ADD COLUMN parsed_by TEXT NOT NULL DEFAULT ''",
  // Its parse failed for a reason that may pass, so no upload reuses it.
  "ALTER TABLE versions ADD COLUMN provisional INTEGER NOT NULL DEFAULT 0",
];
