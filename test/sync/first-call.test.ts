import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";
import { clientIn, defining } from "./checkout.ts";

const many = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/f${at}.py`, "shared = 1\n"]));

test("a first call is answered from the likeliest files, says so, and the ingest goes on", async () => {
  const hive = await openHive();
  const { store } = hive.services.uploads;
  let finish;
  const mayFinish = new Promise((resolve) => (finish = resolve));
  onTestFinished(finish);
  // A slow server: the first batch takes past the time for an interim ref, and the second until it is let go.
  // Both are in flight at once, so either may arrive first.
  hive.services.uploads.store = async (...args) => {
    await (JSON.stringify(args).includes("src/f0.py") ? sleep(5000) : mayFinish);
    return store(...args);
  };

  const root = repositoryWith({ "kairos.toml": "", ...many("examples", 20), ...many("src", 500) });
  const env = { KAIROS_URL: await hive.serve(), KAIROS_TOKEN: ADMIN_TOKEN };
  const client = clientIn(root, { env, indexesOnFirstRead: true });
  const grep = () => client.call("kairos_grep", { pattern: "shared", limit: 1 });
  const eventually = (expected) =>
    vi.waitFor(async () => expect(await grep()).toMatchObject(expected), { timeout: 30_000, interval: 200 });

  await eventually({
    matches: [{ source_path: "src/f0.py" }],
    total: 500,
    complete: false,
    warnings: expect.arrayContaining([expect.stringContaining("500 of 521 files")]),
  });
  finish();
  await eventually({ total: 520, complete: true });
}, 60_000);

test("a second clone sends only what differs from what the server has", async () => {
  const origin = repositoryWith(many("src", 30));
  const hive = await openHive();
  await hive.ingest(origin);
  const clone = folderWith();
  git(clone, "clone", "-q", origin, ".");
  git(clone, "remote", "set-url", "origin", "https://github.com/acme/shop.git");
  git(clone, "switch", "-qc", "topic");
  writeFiles(clone, { "src/f1.py": defining("committed") });
  commitAll(clone);
  writeFiles(clone, { "src/f2.py": defining("edited") });
  expect(await hive.ingest(clone, { caller: { name: "ann", role: "member" } })).toMatchObject({
    uploaded: 2,
    total: 30,
  });
});
