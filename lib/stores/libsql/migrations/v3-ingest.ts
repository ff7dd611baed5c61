/** A version says what its text lacks, and has one name for its parser. */
export const VERSION_CHANGES = [
  "ALTER TABLE versions DROP COLUMN parser_version",

  // See model/gaps.ts. Until a file is parsed again, nothing is known of what was left out.
  "ALTER TABLE versions ADD COLUMN gap TEXT",
  `UPDATE versions SET gap = '{"anything":true}'
   WHERE language = 'jupyter' OR diagnostics LIKE '%"Masked %' OR diagnostics LIKE '%is not UTF-8%'
      OR (parse_status = 'skipped' AND size_bytes > 0 AND diagnostics NOT LIKE '%binary%')`,
  "CREATE INDEX versions_with_gap ON versions (project, path) WHERE gap IS NOT NULL",
];
