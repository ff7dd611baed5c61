import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { HOUR } from "../../lib/model/time.ts";
import { migrate } from "../../lib/stores/libsql/schema.ts";
import { folderWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { startHrana } from "../support/hrana.ts";

/** TEST_LIBSQL_URL points the second run at a real sqld or Turso database, which must be one for tests. */
describe.each(["an embedded file", "Hrana over HTTP"])("the index on %s", (transport) => {
  let hive;
  let hrana;
  let root;
  const project = `test-${randomUUID().slice(0, 8)}`;
  const call = (name, args) => hive.ok(name, { project, ...args });
  const sweepAll = async () => {
    hive.now += HOUR;
    const cutoffs = { drafts: 0, retired: hive.now };
    let removed = 0;
    for (let step = 1; step > 0; removed += step) {
      await hive.services.uploads.sweepSnapshots(cutoffs);
      step = await hive.services.uploads.sweepVersions(cutoffs);
    }
    return removed;
  };
  const numbered = (count, word) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`m/${n}.py`, `def ${word}_${n}(): pass\n`]));

  beforeAll(async () => {
    hrana = await startHrana();
    const remote = {
      LIBSQL_URL: process.env.TEST_LIBSQL_URL ?? hrana.url,
      LIBSQL_AUTH_TOKEN: process.env.TEST_LIBSQL_AUTH_TOKEN,
    };
    hive = await openHive({ env: transport === "an embedded file" ? {} : remote });
    await migrate(hive.db);
    root = folderWith({ ...numbered(400, "old"), "q.txt": 'It\'s 100% "quoted" \\ 😀\n' }, project);
    await hive.ingest(root);
  });
  afterAll(() => hrana.close());

  test("text comes back as it went in", async () => {
    expect((await call("kairos_source_content", { span_id: "q.txt" })).content).toBe('It\'s 100% "quoted" \\ 😀');
    expect((await call("kairos_status")).counts).toMatchObject({ artifacts: 401, entities: 400 });
  });

  test("a well bounds a search", async () => {
    await call("kairos_well_create", { name: "few" });
    await call("kairos_well_add_member", { name: "few", id: "m/39?.py" });
    expect((await call("kairos_search", { query: "old", well: "few", limit: 50 })).hits).toHaveLength(10);
  });

  test("a branch keeps its files while the default ref is rewritten and swept", async () => {
    writeFiles(root, numbered(10, "branch"));
    await hive.ingest(root, { ref: "topic" });
    writeFiles(root, numbered(400, "new"));
    await hive.ingest(root);
    // The ten files that the branch replaced are kept too, in its fork.
    expect(await sweepAll()).toBe(0);
    const first = async (query, ref) => (await call("kairos_search", { query, ref })).hits[0]?.name;
    expect([
      await first("old_77", "topic"),
      await first("branch_7", "topic"),
      await first("new_77"),
      await first("old"),
    ]).toEqual(["old_77", "branch_7", "new_77", undefined]);

    const { key } = await hive.services.catalog.ensureProject(project, hive.now);
    await hive.services.uploads.dropRef(key, "topic", undefined, hive.now);
    expect(await sweepAll()).toBe(410);
  });

  test("merging the search index changes no answer, and comes to an end", async () => {
    const merge = () => hive.services.indexes.merge();
    for (const word of ["one", "two", "three"]) {
      writeFiles(root, numbered(2, word));
      await hive.ingest(root);
    }
    const before = await call("kairos_search", { query: "three new", explain: true });
    expect(await merge()).toBeGreaterThan(0);
    expect(await merge()).toBe(0);
    expect(await call("kairos_search", { query: "three new", explain: true })).toEqual(before);
    await sweepAll();
  });

  test("a file at the size limit is stored, searched and swept within the database's reply limit", async () => {
    writeFiles(root, { "big.txt": `${'a "walrus"\tline\n'.repeat(520_000)}narwhal\n` });
    await hive.ingest(root);
    expect((await call("kairos_search", { query: "narwhal" })).hits[0].provenance.end_line).toBe(520_001);
    writeFiles(root, { "big.txt": null });
    await hive.ingest(root);
    expect(await sweepAll()).toBe(1);
  });
});
