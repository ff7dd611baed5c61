import { expect, onTestFinished, test, vi } from "vitest";
import { Session } from "../../lib/client/session.ts";
import { doctor } from "../../lib/client/tools/doctor.ts";
import { ingest } from "../../lib/client/tools/ingest.ts";
import { formatOf } from "../../lib/model/formats.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const FILES = { "cart.py": "def total():\n    return 1\n", "notes.md": "# Notes\n", "a.txt": "words\n" };

function failToLoad(path) {
  const spy = vi.spyOn(formatOf(path), "parser", "get").mockReturnValue("languages/absent");
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a new version of one parser has its files parsed again, and no others", async () => {
  const hive = await hiveWith(FILES);
  const python = formatOf("cart.py");
  python.version++;
  onTestFinished(() => void python.version--);
  expect(await hive.ingest(hive.root)).toMatchObject({ uploaded: 1, changed: 1, already_ingested: 2 });
  expect(await hive.ingest(hive.root)).toMatchObject({ uploaded: 0, total: 3 });
});

test("a file whose parser would not load is named by doctor, and parsed by the next ingest", async () => {
  const session = new Session({ cwd: folderWith({ ...FILES, "kairos.toml": "" }), env: {} });
  const indexCheck = async () => (await session.call(doctor, {})).checks.find(({ name }) => name === "index");
  const failure = failToLoad("cart.py");
  expect((await session.call(ingest, {})).diagnostics).toMatchObject([{ path: "cart.py" }]);
  expect(await indexCheck()).toMatchObject({ result: "warning", detail: expect.stringContaining("cart.py") });

  failure.mockRestore();
  expect(await session.call(ingest, {})).toMatchObject({ uploaded: 1, diagnostics: [] });
  expect(await indexCheck()).toMatchObject({ result: "ok" });
});

test("a document whose reader would not load is tried again, and a damaged one is not", async () => {
  const failure = failToLoad("a.pdf");
  const hive = await hiveWith({ ...FILES, "a.pdf": "%PDF-1.4 cut short" });
  failure.mockRestore();
  expect(await hive.ingest(hive.root)).toMatchObject({
    uploaded: 1,
    skipped: [{ reason: expect.stringMatching(/damaged/) }],
  });
  expect(await hive.ingest(hive.root)).toMatchObject({ uploaded: 0 });
});

test("a syntax error is counted by status, and parsed again only when forced", async () => {
  const hive = await hiveWith({ ...FILES, "broken.py": "def f(:\n" });
  expect(await hive.ok("kairos_status")).toMatchObject({ counts: { partial: 1 }, partial: [{ path: "broken.py" }] });
  expect(await hive.ingest(hive.root)).toMatchObject({ uploaded: 0 });
  expect(await hive.ingest(hive.root, { force: true })).toMatchObject({ uploaded: 1, total: 4 });
  expect((await hive.ok("kairos_status")).counts).toMatchObject({ artifacts: 4, partial: 1 });
});
