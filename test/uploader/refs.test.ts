import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { DAY } from "../../lib/model/time.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";

const MEMBER = { name: "ann", role: "member" };
const CI = { name: "robot", role: "ci" };
const FILES = {
  "a.py": "def alpha(): pass\n",
  "src/b.py": "def beta(): pass\n",
  "src/deep/c.py": "def gamma(): pass\n",
};
const paths = async (hive, query, args) =>
  (await hive.ok("kairos_search", { query, ...args })).hits.map((hit) => hit.provenance.source_path);
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

describe("changes", () => {
  test("edits, deletes and renames leave nothing stale", async () => {
    const hive = await hiveWith(FILES);
    writeFiles(hive.root, { "a.py": "def omega(): pass\n", "src/b.py": null, "moved.py": FILES["src/b.py"] });
    expect(await hive.ingest(hive.root)).toMatchObject({
      total: 3,
      new: 1,
      changed: 1,
      removed: 1,
      already_ingested: 1,
      uploaded: 2,
    });
    expect([await paths(hive, "alpha"), await paths(hive, "beta"), await paths(hive, "omega")]).toEqual([
      [],
      ["moved.py"],
      ["a.py"],
    ]);
  });

  test("a subfolder replaces only its subtree, and without recursion only its own files", async () => {
    const hive = await hiveWith(FILES);
    writeFiles(hive.root, { "a.py": null, "src/b.py": "def beta2(): pass\n", "src/deep/c.py": null });
    expect(await hive.ingest(hive.root, { subtree: "src", recursive: false })).toMatchObject({
      total: 1,
      changed: 1,
      removed: 0,
    });
    expect(await hive.ingest(hive.root, { subtree: "src" })).toMatchObject({ total: 1, removed: 1 });
    expect([await paths(hive, "alpha"), await paths(hive, "gamma")]).toEqual([["a.py"], []]);
  });

  test.each([{}, { "only.bin": Buffer.from([0]) }])(
    "a folder with nothing to index wipes nothing, unless forced",
    async (files) => {
      const hive = await hiveWith(FILES);
      writeFiles(hive.root, { "a.py": null, src: null, ...files });
      await expect(hive.ingest(hive.root)).rejects.toMatchObject({ code: "invalid" });
      expect(await paths(hive, "alpha")).toEqual(["a.py"]);
      expect(await hive.ingest(folderWith(files), { force: true })).toMatchObject({ total: 0, removed: 3 });
    },
  );

  test.each([
    [".env", "A=1", /\.env is skipped: It may hold secrets/],
    ["notes.txt", "a\0b", /notes\.txt is skipped: It is a binary file/],
  ])("when the only file is skipped, as %s is, the refusal says why", async (path, content, cause) => {
    const hive = await openHive();
    await expect(hive.ingest(folderWith({ [path]: content }))).rejects.toThrow(cause);
  });

  test("a manifest of several pages, with emoji in its paths, misses no file", async () => {
    const names = [...Array.from({ length: 4100 }, (_, n) => `f${n}.txt`), "\uff5e.txt", "😀.txt"];
    const hive = await hiveWith(Object.fromEntries(names.map((name) => [name, ""])));
    writeFiles(hive.root, { "f0.txt": null, "f999.txt": null, "😀.txt": null });
    expect(await hive.ingest(hive.root)).toMatchObject({ total: 4099, removed: 3, uploaded: 0 });
  });
});

describe("refs", () => {
  test("a branch has its own files, and a checkout without one reads the default ref and says so", async () => {
    const [hive, root] = [await openHive(), repositoryWith(FILES)];
    await hive.ingest(root);
    git(root, "switch", "-qc", "feature/x");
    const local = hive.as({ name: "admin", role: "admin" }, { checkout: { name: "shop", branch: "feature/x" } });
    expect(await local("kairos_search", { query: "alpha" })).toMatchObject({
      ref: "main",
      warnings: [expect.stringContaining("not indexed")],
    });
    writeFiles(root, { "a.py": "def omega(): pass\n" });
    commitAll(root);
    expect(await hive.ingest(root)).toMatchObject({ ref: "feature/x", uploaded: 1 });
    expect((await local("kairos_search", { query: "omega" })).ref).toBe("feature/x");
    expect([await paths(hive, "omega"), await paths(hive, "omega", { ref: "feature/x" })]).toEqual([[], ["a.py"]]);
  });

  test("a member writes a personal ref that starts as a copy of the default ref, and no other", async () => {
    const hive = await hiveWith(FILES);
    writeFiles(hive.root, { "src/b.py": "def mine(): pass\n" });
    const { ref } = await hive.ingest(hive.root, { caller: MEMBER, subtree: "src" });
    expect(ref).toMatch(/^~ann\/shop-\w+\/main$/);
    expect([
      await paths(hive, "alpha", { ref }),
      await paths(hive, "mine", { ref }),
      await paths(hive, "mine"),
    ]).toEqual([["a.py"], ["src/b.py"], []]);
    for (const other of ["main", "pr/1", "~bob/x/main"]) {
      await expect(hive.ingest(hive.root, { caller: MEMBER, ref: other })).rejects.toMatchObject({ code: "forbidden" });
    }
  });

  test("a member reads their own copy of a branch, and is told when the team's is newer", async () => {
    const hive = await hiveWith(FILES);
    const { ref } = await hive.ingest(hive.root, { caller: MEMBER });
    const local = hive.as(MEMBER, { checkout: { name: ref.split("/")[1], branch: "main" } });
    expect((await local("kairos_search", { query: "alpha" })).warnings).toBeUndefined();
    hive.now += DAY;
    await hive.ingest(hive.root);
    expect(await local("kairos_search", { query: "alpha" })).toMatchObject({
      ref,
      warnings: [expect.stringContaining("indexed since")],
    });
  });

  test("a late run replaces nothing, and does not revive a dropped ref", async () => {
    const hive = await hiveWith(FILES);
    const run = (sequence, force) => hive.ingest(hive.root, { caller: CI, ref: "pr/1", sequence, force });
    await run(20);
    await expect(run(19)).rejects.toMatchObject({ code: "conflict", details: { superseded: true } });
    await hive.services.uploads.dropRef(1, "pr/1", 21, hive.now);
    await expect(run(20)).rejects.toMatchObject({ code: "conflict" });
    expect((await run(20, true)).ref).toBe("pr/1");
  });

  test("another repository may not write to the same project", async () => {
    const hive = await openHive();
    await hive.ingest(repositoryWith(FILES));
    await hive.ingest(repositoryWith(FILES, { remote: "git@github.com:ACME/shop" }));
    const rival = repositoryWith(FILES, { remote: "https://github.com/rival/shop" });
    await expect(hive.ingest(rival)).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining("`project`"),
    });
  });
});

describe("the server trusts nothing in an upload", () => {
  const tampering = (change) => (name, args, send) => {
    if (name === "kairos_upload_files") args.files.forEach(change);
    return send();
  };

  test.each([
    [MEMBER, undefined],
    [CI, "pr/7"],
  ])("text forged by %o never reaches the default ref", async (caller, ref) => {
    const hive = await hiveWith(FILES);
    writeFiles(hive.root, { "new.py": "def honest(): pass\n" });
    const text = "def forged(): pass\n";
    await hive.ingest(hive.root, {
      caller,
      ref,
      intercept: tampering((file) => Object.assign(file, { text, text_sha256: sha256(text) })),
    });
    await hive.ingest(hive.root);
    expect((await hive.ok("kairos_source_content", { span_id: "new.py" })).content).toBe("def honest(): pass");
  });

  test.each(
    Object.entries({
      "other text": (file) => Object.assign(file, { text: "x = 2\n" }),
      "a path outside the root": (file) => Object.assign(file, { path: "../a.py" }),
      "a path that the manifest lacks": (file) => Object.assign(file, { path: "b.py" }),
      "lines past the end": (file) => Object.assign(file.spans[0], { end_line: 99 }),
      "one line in two spans": (file) => file.spans.push(file.spans[0]),
      "a span that is its own parent": (file) => Object.assign(file.spans[0], { parent: 0 }),
    }),
  )("it refuses %s", async (_name, change) => {
    const hive = await openHive();
    await expect(
      hive.ingest(folderWith({ "a.py": "x = 1\n" }), { intercept: tampering(change) }),
    ).rejects.toMatchObject({ code: "invalid" });
  });

  test("it refuses a link that is not one, an unfinished upload, and someone else's", async () => {
    const hive = await openHive();
    await hive.ok("kairos_project_create", { name: "shop" });
    const begin = (source) => hive.call("kairos_upload_begin", { source });
    expect(await begin({ remote: "javascript:alert(1)" })).toMatchObject({ code: "invalid" });
    const { upload_id } = await begin({});
    expect(await hive.call("kairos_upload_publish", { upload_id })).toMatchObject({ code: "invalid" });
    await hive.ok("kairos_upload_manifest", { upload_id, files: [["z.py", sha256("z"), "python.1"]], last: true });
    expect(await hive.call("kairos_upload_publish", { upload_id })).toMatchObject({
      error: expect.stringContaining("lacks 1 file"),
    });
    expect(await hive.as(MEMBER)("kairos_upload_publish", { upload_id })).toMatchObject({ code: "not_found" });
  });
});

describe("races", () => {
  const STEPS = ["kairos_upload_manifest", "kairos_upload_files", "kairos_upload_publish"];
  const once = (step, interlude) => {
    let done = false;
    return async (name, _args, send) => {
      if (name === step && !done) {
        done = true;
        await interlude();
      }
      return send();
    };
  };

  test.each(STEPS)(
    "when a rival publishes before %s, the ref ends as one upload's files and not a mix",
    async (step) => {
      const hive = await hiveWith(FILES);
      const rival = folderWith({ ...FILES, "rival.py": "def rival(): pass\n" });
      writeFiles(hive.root, { "mine.py": "def mine(): pass\n" });
      await hive.ingest(hive.root, { intercept: once(step, () => hive.ingest(rival)) });
      expect([await paths(hive, "mine"), await paths(hive, "rival")]).toEqual([["mine.py"], []]);
    },
  );

  test.each(
    STEPS.flatMap((step) => [
      [step, DAY / 2],
      [step, 2 * DAY],
    ]),
  )("a sweep before %s, %d ms on, takes nothing that the upload needs", async (step, wait) => {
    const hive = await hiveWith(FILES);
    writeFiles(hive.root, { "a.py": "def omega(): pass\n" });
    await hive.ingest(hive.root);
    // The first version of a.py is unreferenced now, and this upload takes it up again.
    writeFiles(hive.root, { ...FILES, "new.py": "def fresh(): pass\n" });
    const sweepLater = async () => {
      hive.now += wait;
      expect((await sweep(hive.services, 10)).failed).toEqual([]);
    };
    await hive.ingest(hive.root, { intercept: once(step, sweepLater) });
    await sweepLater();
    expect([await paths(hive, "alpha"), await paths(hive, "fresh"), await paths(hive, "omega")]).toEqual([
      ["a.py"],
      ["new.py"],
      [],
    ]);
  });

  test("every request sent twice at once changes nothing more", async () => {
    const hive = await openHive();
    const intercept = async (_name, _args, send) => (await Promise.all([send(), send()]))[1];
    expect(await hive.ingest(folderWith(FILES), { intercept })).toMatchObject({ total: 3, new: 3 });
    expect((await hive.ok("kairos_search", { query: "alpha" })).hits).toEqual(
      (await (await hiveWith(FILES)).ok("kairos_search", { query: "alpha" })).hits,
    );
  });
});
