const KB = 1024;
const MB = 1024 * KB;

/** The limits that several folders share. docs/limits.md states them for users, with those of single modules. */
export const LIMITS = {
  /** What agent hosts accept from one tool call. */
  replyChars: 40_000,
  /** The body of an ordinary request, after decompression. */
  requestBytes: 1 * MB,
  /** The body of an upload or import, after decompression. It must fit a Worker's 128 MB several times over. */
  uploadBytes: 24 * MB,
  /** Above the largest hand-written source files, and below the 10 MB that the database may return at once. */
  fileBytes: 8 * MB,
  /** A document such as a PDF is mostly not text; what is extracted from it is held to `fileBytes`. */
  documentBytes: 64 * MB,
  /** Up to here a larger file is stored for grep and references alone. */
  searchedBytes: 32 * MB,
  /** A block of text has 24 bits for its first line. */
  linesPerFile: 8 * MB,
  /** A line is stored and read whole. */
  lineChars: 1_000_000,
  /** As many as every read has been shown to work on in 128 MB; see bench/kernel. */
  filesPerIngest: 80_000,
  filesPerManifestPage: 4000,
  /** The folders that a partly ingested ref lists. Past that, a sync takes the whole project. */
  partsPerRef: 200,
  /** How far back a new ref looks for an indexed commit to start from. */
  ancestors: 500,
  /** Paths in one command of git. Windows takes a command line of 32,000 characters. */
  pathsPerCommand: 100,
  filesPerBatch: 500,
  /** A span's row id keeps 16 bits for its place in the file. */
  spansPerFile: 65_536,
  /** Likewise 8 bits for a part of a large file. */
  partsPerFile: 256,
  pathChars: 1024,
  nameChars: 256,
  queryChars: 2000,
  /** A question or bug report for explore. GitHub allows an issue about as much. */
  reportChars: 60_000,
  /** The names, ids and ranges whose source one call reads. */
  termsPerRead: 20,
  queryTerms: 64,
  /** Each costs a code search several lookups, so a pasted paragraph is judged by its start. */
  searchKeywords: 24,
  queryNesting: 16,
  patternChars: 2000,
  patternNesting: 32,
  /** A pattern with its repetitions written out. At worst, each character of a line costs this many steps. */
  patternSteps: 2000,
  /** Of a line in a list of matches. A longer one is generated, and only the part with the match is shown. */
  shownLineChars: 2000,
  wellMembers: 500,
  projectsPerAccount: 100,
  /** The patterns that one glob's braces may stand for. */
  globAlternatives: 64,
  /** More notices than this come with the following replies. */
  noticesPerReply: 8,
  noticeChars: 700,
  entryIdChars: 64,
  titleChars: 500,
  /** As JSON. With its title, a task must fit the 16,384 bytes of a document in Chroma Cloud. */
  contextBytes: 12_000,
  memoryBytes: 16_000,
  /** A note on a task, or a session's summary. */
  noteBytes: 8000,
  notesPerTask: 500,
  /** A whole task or memory as JSON, anchors included. */
  entryBytes: 30_000,
  tags: 32,
  tagChars: 100,
  anchors: 20,
  /** A longer stretch is better anchored as its file, and would be read whole whenever that changes. */
  anchoredLines: 2000,
  dependencies: 50,
  /** Of subtasks, and of the headings in an imported Org file. */
  outlineDepth: 32,
  /** The tasks that one call finishes, and the entries that one request imports. */
  entriesPerChange: 100,
} as const;
