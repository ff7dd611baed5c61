/**
 * Recall and time of the board's searches through a real Chroma, beside libSQL's exact answers on the
 * same database: `npm run bench:board -- FOLDER [ENTRIES]`. The entries are sentences from the
 * comments and docstrings of the folder's Python files. The filled stores are kept in .cache.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { globbySync } from "globby";
import { entryText } from "../lib/board/entries.ts";
import { wordsOf } from "../lib/board/words.ts";
import type { Entry, ProjectRecord } from "../lib/model/board.ts";
import type { Embedder } from "../lib/model/board-store.ts";
import { type Envelope, type Success, unwrap } from "../lib/model/errors.ts";
import { quickHash } from "../lib/model/ids.ts";
import { LIMITS } from "../lib/model/limits.ts";
import { chunks } from "../lib/model/lists.ts";
import type { Services } from "../lib/model/services.ts";
import { HOUR } from "../lib/model/time.ts";
import { lexicalVector } from "../lib/stores/chroma/lexical.ts";
import { Database } from "../lib/stores/libsql/database.ts";
import { openEmbedded } from "../lib/stores/libsql/embedded.ts";
import { migrate } from "../lib/stores/libsql/schema.ts";
import { createServices } from "../lib/stores/services.ts";
import { boardImport } from "../lib/tools/board/board-import.ts";
import { invoke } from "../lib/tools/invoke.ts";
import { memoryQuery } from "../lib/tools/memory/memory-query.ts";
import type { ArgsOf, ResultOf, Tool } from "../lib/tools/tool.ts";
import { findChromaCommand } from "../test/support/chroma-install.ts";
import { startChroma } from "../test/support/chroma-server.ts";

const [folder = ".", entryCount = "20000"] = process.argv.slice(2);
const QUESTIONS = 60;
const TOP = 10;
/** Always the same, since a Chroma at another address would be read in anew. */
const PORT = 18_765;
const FILTER = { kind: "memory" } as const;

/** Stands in for a model. Vectors that are sums of unrelated word vectors are the hard case for Chroma's index. */
const embedder: Embedder = {
  model: "stand-in",
  embed: async (texts) => texts.map((text) => lexicalVector(wordsOf(text))),
};

function sentencesIn(root: string, count: number): string[] {
  const sentences = globbySync("**/*.py", { cwd: root }).flatMap((path) => {
    const prose = readFileSync(join(root, path), "utf8").replace(/\s*\n\s*#? */g, " ");
    return prose.match(/\b[A-Z][a-z]+(?: [\w'(),-]+){4,40}\./g) ?? [];
  });
  // Short ones only make up the number.
  const isShort = (sentence: string): number => Number(sentence.split(" ").length < 8);
  return [...new Set(sentences)].sort((a, b) => isShort(a) - isShort(b) || quickHash(a) - quickHash(b)).slice(0, count);
}

async function call<T extends Tool>(services: Services, tool: T, args: ArgsOf<T>): Promise<Success<ResultOf<T>>> {
  const connection = { services, caller: { name: "bench", role: "admin" }, defaults: { project: "shop" } } as const;
  const reply = unwrap((await invoke(tool, args, connection)) as Envelope<ResultOf<T>>);
  if (tool.effect === "read" && reply.warnings) throw new Error(`A search fell back: ${reply.warnings}`);
  return reply;
}

async function fill(services: Services, sentences: string[]): Promise<void> {
  const { board } = services;
  const waiting = (): Promise<ProjectRecord<Entry>[]> => board.vectors.unembedded(embedder.model, 128);
  // A run that was stopped goes on where it was.
  const stored = (await board.find("shop", FILTER)).length;
  for (const page of chunks(sentences.slice(stored), LIMITS.entriesPerChange)) {
    await call(services, boardImport, { entries: page.map((content) => ({ kind: "memory", type: "note", content })) });
  }
  // As on a board that has been in use, the sweep has seen every entry in Chroma.
  for (const later of [HOUR, 2 * HOUR]) while ((await board.tidy(Date.now() + later)) > 0);
  for (let page = await waiting(); page.length > 0; page = await waiting()) {
    const vectors = await embedder.embed(page.map(({ record }) => entryText(record)));
    await board.vectors.save(
      embedder.model,
      page.map((entry, index) => ({ ...entry, vector: vectors[index] ?? null })),
    );
  }
  while ((await board.vectors.tidy(embedder.model)) > 0);
}

/** Some of a sentence's longer words, chosen by their hashes. */
function someWords(sentence: string, count: number): string {
  const words = [...new Set(sentence.match(/[a-z]{4,}/gi))];
  return words
    .sort((a, b) => quickHash(a) - quickHash(b))
    .slice(0, count)
    .join(" ");
}

/** Each gives the texts that it finds for a sentence, best first. */
type Search = (services: Services, sentence: string, other: string) => Promise<unknown[]>;

async function recall(services: Services, query: string): Promise<unknown[]> {
  return (await call(services, memoryQuery, { query, limit: TOP })).entries.map(({ content }) => content);
}

const SEARCHES: Record<string, Search> = {
  "Recall, three of its words": (services, sentence) => recall(services, someWords(sentence, 3)),
  "Recall, with a word that it lacks": (services, sentence, other) =>
    recall(services, `${someWords(sentence, 3)} ${someWords(other, 1)}`),
  "Recall, with an endpoint's vectors": (services, sentence) =>
    recall({ ...services, embedder }, someWords(sentence, 3)),
  async "Similar, two thirds of its words"({ board }, sentence) {
    const words = wordsOf(sentence).filter((_, index) => index % 3 !== 2);
    const found = await board.withWords("shop", { filter: FILTER, words, count: TOP, isAlike: true });
    return found.map((entry) => (entry.kind === "memory" ? entry.content : ""));
  },
};

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
const percent = (shares: number[]): string => `${Math.round((100 * shares.reduce((a, b) => a + b)) / shares.length)}%`;

/** The two stores take turns, so that both meet the same load. */
async function compare(search: Search, stores: Services[], sentences: string[]): Promise<string[]> {
  const runs = stores.map(() => ({ times: [] as number[], found: [] as unknown[][] }));
  for (const [index, sentence] of sentences.slice(0, QUESTIONS).entries()) {
    for (const [at, services] of stores.entries()) {
      const start = performance.now();
      runs[at]?.found.push(await search(services, sentence, sentences.at(-1 - index) ?? ""));
      runs[at]?.times.push(performance.now() - start);
    }
  }
  const [exact = [], approximate = []] = runs.map(({ found }) => found);
  const shared = exact.map(
    (best, index) => best.filter((one) => approximate[index]?.includes(one)).length / (best.length || 1),
  );
  return [
    ...runs.map(({ found }) => percent(found.map((texts, index) => Number(texts.includes(sentences[index]))))),
    percent(shared),
    ...runs.map(({ times }) => median(times).toFixed(0)),
  ];
}

const sentences = sentencesIn(folder, Number(entryCount));
const scratch = resolve(".cache", `board-${basename(folder)}-${sentences.length}`);
mkdirSync(scratch, { recursive: true });
const server = await startChroma(findChromaCommand(), { folder: join(scratch, "chroma"), port: PORT });
try {
  const db = new Database(openEmbedded(pathToFileURL(join(scratch, "index.db")).href));
  await migrate(db);
  const withChroma = createServices(db, { env: { CHROMA_URL: server.url } });
  if (!existsSync(join(scratch, "filled"))) await fill(withChroma, sentences);
  writeFileSync(join(scratch, "filled"), "");
  console.log(
    `${sentences.length} entries, ${QUESTIONS} questions each. Found: the entry is among the first ${TOP}.\n`,
  );
  console.log(
    "| Search | Found, libSQL | Found, Chroma | Of libSQL's ten | libSQL, ms | Chroma, ms |\n|---|--:|--:|--:|--:|--:|",
  );
  for (const [name, search] of Object.entries(SEARCHES)) {
    console.log(`| ${[name, ...(await compare(search, [createServices(db), withChroma], sentences))].join(" | ")} |`);
  }
} finally {
  await server.kill();
}
