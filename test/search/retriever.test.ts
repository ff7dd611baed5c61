import fc from "fast-check";
import { expect, test } from "vitest";
import { allOf, anyOf, inOrder } from "../../lib/code/rank/matches.ts";
import { codeOf, packRecord, ScannedRecord, Sought, WordRecord } from "../../lib/code/rank/word-record.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";

const WORDS = ["device", "error", "status", "queue", "buffer", "driver"];
const notes = (count, textOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`part${n % 3}/${n}.txt`, `${textOf(n)}\n`]));
/** Every file has every word, each as often as its number says, and never two of them side by side. */
const common = (n) => WORDS.map((word, at) => `${word} x `.repeat(1 + ((n * (at + 1)) % 7))).join("\n");

/** Counts what the index's lists and records give from now on. */
function countReads({ services: { search } }) {
  const read = { entries: 0, records: 0 };
  const { entries, records } = search;
  search.entries = async (...args) => {
    const lists = await entries(...args);
    read.entries += lists.flat().length;
    return lists;
  };
  search.records = (pieces) => {
    read.records += pieces.length;
    return records(pieces);
  };
  return read;
}

test("where every list is too long to read, a search stays bounded, fair and honest", async () => {
  const files = { ...notes(1200, common), "part1/rare.txt": `${common(1)}\nthe device is busy. Queue error\n` };
  const hive = await hiveWith(files);
  const ask = (query, args, asked = hive) => asked.ok("kairos_search", { query, explain: true, ...args });
  const pathsOf = ({ hits }) => hits.map(({ provenance }) => provenance.source_path);

  const read = countReads(hive);
  const fresh = await ask(WORDS.join(" "));
  expect(read.entries, `entries read, of ${1200 * WORDS.length} for the words alone`).toBeLessThan(3000);
  expect(read.records, "records read").toBeLessThan(100);
  expect(fresh.hits).toHaveLength(10);

  expect(pathsOf(await ask('"queue error"')), "a phrase of common words").toEqual(["part1/rare.txt"]);
  expect(pathsOf(await ask("device", { path: "part2/1199.txt" })), "a path").toEqual(["part2/1199.txt"]);
  expect(pathsOf(await ask("device", { path: "**/119[89].txt" })).sort()).toEqual(["part1/1198.txt", "part2/1199.txt"]);
  expect(await ask('"error device"')).toMatchObject({
    hits: [],
    warnings: [expect.stringMatching(/may be more hits/)],
  });

  const crowded = await openHive();
  await crowded.ingest(folderWith(notes(1200, (n) => common(n + 3))));
  await crowded.ingest(folderWith(files), { ref: "pr/1" });
  const scoresOf = ({ hits }) =>
    hits.map(({ provenance, signals }) => ({ provenance: provenance.source_path, signals }));
  expect(scoresOf(await ask(WORDS.join(" "), { ref: "pr/1" }, crowded)), "beside another ref").toEqual(scoresOf(fresh));
});

test("a word record finds what a scan of its spans finds, however many tokens it has", () => {
  const token = fc.constantFrom("a", "ab", "b", "c");
  const phrase = fc.tuple(fc.array(token, { minLength: 1, maxLength: 3 }), fc.boolean());
  const spans = fc.array(fc.array(token, { maxLength: 8 }), { minLength: 1, maxLength: 5 });
  // Past 55,000 tokens a code passes the surrogates, and then takes four bytes.
  const fillers = [0, 55_261, 63_500].map((length) => Array.from({ length }, (_, n) => `z${n}`));
  const has = (words, [tokens, isPrefix]) =>
    words.some((_, start) =>
      tokens.every((each, at) =>
        isPrefix && at === tokens.length - 1 ? words[start + at]?.startsWith(each) : words[start + at] === each,
      ),
    );
  const property = fc.property(spans, phrase, phrase, fc.constantFrom(0, 0, 0, 0, 1, 2), (texts, one, other, size) => {
    const tokens = [...fillers[size], "a", "ab", "b", "c"];
    const sequences = texts.map((words) => words.map((word) => codeOf(tokens.lastIndexOf(word))).join(""));
    const both = [inOrder(...one), inOrder(...other)];
    const record = new WordRecord(new ScannedRecord(Buffer.from(packRecord(tokens, [], sequences))), new Sought(both));
    const where = (holds) => [...texts.keys()].filter((at) => holds(has(texts[at], one), has(texts[at], other)));
    expect(record.find(allOf(both)), "AND").toEqual(where((a, b) => a && b));
    expect(record.find(anyOf(both)), "OR").toEqual(where((a, b) => a || b));
    expect(record.find({ type: "except", of: both }), "NOT").toEqual(where((a, b) => a && !b));
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});
