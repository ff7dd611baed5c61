/**
 * Rankings on real code: `sample.tar.gz` is a part of release 0.1.0, made with `git archive`. The answers are
 * model-labelled. A change to a ranking shows in the golden files, and may not take a score below its floor.
 */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { gainOf, mean, ndcg } from "../../bench/relevance/score.ts";
import { folderWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";

const SEARCHES = {
  "mask secrets": ["lib/uploader/secrets.ts maskSecrets"],
  "verify a jwt": ["lib/auth/jwt.ts verifyJwt"],
  "org headline": ["lib/board/org/read.ts parseHeadline"],
  "task file": ["lib/board/task-file.ts readTaskFile", "lib/board/task-file.ts writeTaskFile"],
  "dependency cycle": ["lib/board/dependencies.ts cycleError"],
  "send the manifest": ["lib/uploader/ingest.ts sendManifest"],
  "host and origin guard": ["lib/http/guard.ts guardHostAndOrigin"],
  "sign-in link": ["lib/auth/sessions.ts signInLink"],
  "opposing claims": ["lib/board/claims.ts opposingClaim"],
  "parse query": ["lib/search/query.ts parseQuery"],
  "rate limiter": ["lib/auth/rate-limit.ts RateLimiter"],
  "ignored files": ["lib/uploader/walk.ts isIgnored", "lib/uploader/walk.ts notIgnored"],
  "oauth resource metadata": ["lib/auth/oauth.ts resourceMetadata"],
  "words of a path": ["lib/search/file-name.ts wordsOfPath"],
};

const QUESTIONS = {
  "How is a GitHub Actions job given its rights?": ["lib/auth/github.ts githubJob", "lib/auth/github.ts rightsOf"],
  "How are files split into batches and sent?": [
    "lib/uploader/ingest.ts batchesOf",
    "lib/uploader/ingest.ts sendFiles",
  ],
  "Which task does the briefing recommend?": ["lib/board/briefing.ts recommend"],
  "How are the lines of a snippet chosen?": ["lib/search/snippet.ts snippetOf"],
  "Login fails\nI get `Send a token in the header` although I set one.": ["lib/http/connect.ts bearerOf"],
  "Import crashes\nTypeError: x is undefined\n    at takeDrawer (/opt/kairos/dist/board/org/read.js:9:1)": [
    "lib/board/org/read.ts takeDrawer",
  ],
};

const placeOf = (hit) => `${hit.provenance.source_path} ${hit.qualified_name}`.trim();

async function ranking(hive, tool, labelled) {
  const bySpan = [];
  const byFile = [];
  let golden = "";
  for (const [query, answers] of Object.entries(labelled)) {
    const places = (await hive.ok(tool, { query })).hits.map(placeOf);
    const fileOf = (place) => place.split(" ")[0];
    const files = (list) => list.map((path) => ({ path }));
    bySpan.push(gainOf(answers.map((answer) => places.indexOf(answer))) / gainOf([...answers.keys()]));
    byFile.push(ndcg(files(places.map(fileOf)), files([...new Set(answers.map(fileOf))])));
    const rows = places.slice(0, 5).map((place) => `${answers.includes(place) ? "* " : "  "}${place}`);
    golden += `${[JSON.stringify(query), ...rows].join("\n")}\n`;
  }
  return { golden, bySpan: mean(bySpan), byFile: mean(byFile) };
}

test("search and explore rank real code as they did, and above their floors", async () => {
  const root = folderWith({}, "sample");
  execFileSync("tar", ["-xzf", fileURLToPath(new URL("sample.tar.gz", import.meta.url)), "-C", root]);
  const hive = await openHive();
  await hive.ingest(root);

  const searched = await ranking(hive, "kairos_search", SEARCHES);
  await expect.soft(searched.golden).toMatchFileSnapshot("golden-search.txt");
  expect.soft(searched.bySpan).toBeGreaterThan(0.9);
  expect.soft(searched.byFile).toBeGreaterThan(0.95);

  const explored = await ranking(hive, "kairos_explore", QUESTIONS);
  await expect.soft(explored.golden).toMatchFileSnapshot("golden-explore.txt");
  expect.soft(explored.bySpan).toBeGreaterThan(0.85);
});
