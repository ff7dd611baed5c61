export const GRAPH_CHANGES = [
  // A file's definitions, packed. Where it is null they are read from `spans`, at the price of a row for each.
  "ALTER TABLE graph_files ADD COLUMN outline TEXT",
];
