import { appendFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";

const PLAIN = "# → 🙂 café\ndef first():\n    pass\n\n\nclass Second:\n    x = 1\n";
const outline = async (hive, artifact_id) =>
  (await hive.ok("kairos_show", { artifact_id })).spans.map(({ name, provenance }) => [
    name,
    provenance.start_line,
    provenance.end_line,
  ]);
const indexed = async (hive) =>
  (await hive.ok("kairos_show", { artifact_id: "." })).files
    .filter((file) => file.parse_status !== "skipped")
    .map((file) => file.source_path);
const reasons = (result) => Object.fromEntries(result.skipped.map(({ path, reason }) => [path, reason]));

describe("files as people save them", () => {
  test.each(
    Object.entries({
      CRLF: PLAIN.replaceAll("\n", "\r\n"),
      "CR alone": PLAIN.replaceAll("\n", "\r"),
      "a UTF-8 mark": `\ufeff${PLAIN}`,
      "UTF-16": Buffer.from(`\ufeff${PLAIN}`, "utf16le"),
      "big-endian UTF-16": Buffer.from(`\ufeff${PLAIN}`, "utf16le").swap16(),
      "no final newline": PLAIN.trimEnd(),
    }),
  )("%s gives the same names, lines and text", async (_name, saved) => {
    const hive = await hiveWith({ "saved.py": saved });
    expect(await outline(hive, "saved.py")).toEqual([
      [expect.any(String), 1, expect.any(Number)],
      ...(await outline(await hiveWith({ "a.py": PLAIN }), "a.py")).slice(1),
    ]);
    expect(await outline(hive, "saved.py")).toContainEqual(["Second", 6, 7]);
    expect((await hive.ok("kairos_source_content", { span_id: "saved.py" })).content).toBe(PLAIN.trimEnd());
  });

  test("a Windows-1252 file is indexed, with a diagnostic that names the cause", async () => {
    const hive = await hiveWith({ "old.py": Buffer.from("# caf\xe9\ndef brew():\n    pass\n", "latin1") });
    expect((await hive.ok("kairos_show", { artifact_id: "old.py" })).artifact.diagnostics).toEqual([
      expect.stringContaining("not UTF-8"),
    ]);
    expect((await hive.ok("kairos_search", { query: "brew" })).hits[0].name).toBe("brew");
  });

  test("after a syntax error the file is partial and all of it is searchable", async () => {
    const hive = await hiveWith({
      "a.ts": "function before() {}\nconst = = ((( walrus\nfunction after() { narwhal }\n",
    });
    expect((await hive.ok("kairos_show", { artifact_id: "a.ts" })).artifact.parse_status).toBe("partial");
    for (const query of ["before", "walrus", "narwhal"])
      expect((await hive.ok("kairos_search", { query })).hits).not.toEqual([]);
  });
});

describe("what is left out", () => {
  test("every skip has a reason, and none fails the ingest", async () => {
    const outside = folderWith({ "private.txt": "outside" });
    const root = folderWith({
      "a.py": "x = 1",
      "bundle.js": "var a=1;".repeat(5000),
      "package-lock.json": "{}",
      "data.bin": Buffer.from([1, 0, 2]),
      "film.mp4": "",
      "huge.txt": "",
      "broken.pdf": "not a PDF",
      "line\nbreak.txt": "x",
      "node_modules/left/pad/index.js": "x",
    });
    for (const name of ["film.mp4", "huge.txt"]) truncateSync(join(root, name), 300e6);
    symlinkSync(outside, join(root, "folder-link"));
    symlinkSync(join(outside, "private.txt"), join(root, "link.txt"));
    const hive = await openHive();
    const result = await hive.ingest(root);
    expect(result.total).toBe(1);
    expect(reasons(result)).toEqual({
      "bundle.js": expect.stringContaining("minified"),
      "package-lock.json": expect.stringContaining("lock file"),
      "data.bin": expect.stringContaining("binary"),
      "film.mp4": expect.stringContaining("binary"),
      "huge.txt": expect.stringContaining("limit of 8 MB"),
      "broken.pdf": expect.stringContaining("PDF"),
      "line\ufffdbreak.txt": expect.stringContaining("control character"),
      node_modules: expect.stringContaining("installed"),
      "folder-link": expect.stringContaining("symbolic link"),
      "link.txt": expect.stringContaining("symbolic link"),
    });
    expect(reasons(await hive.ok("kairos_status"))).toEqual(reasons(result));
    expect(await hive.ingest(root)).toMatchObject({ uploaded: 0, skipped: result.skipped });
  });

  test("secrets never leave the machine, and masked lines keep their numbers", async () => {
    const key = `AKIA${"Q3ZT7WPLM2XK9RBN"}`;
    const root = folderWith({
      ".env": "PASSWORD=hunter2",
      id_rsa: "hunter2",
      "tls/site.pem": "hunter2",
      "aws.py": `KEY = "${key}"\ndef after(): pass\n`,
    });
    const hive = await openHive();
    let sent = "";
    const intercept = (_name, args, send) => {
      sent += JSON.stringify(args);
      return send();
    };
    expect(Object.keys(reasons(await hive.ingest(root, { intercept })))).toEqual([".env", "id_rsa", "tls/site.pem"]);
    expect(sent).toContain("def after");
    expect(sent).not.toMatch(new RegExp(`hunter2|${key}`));
    expect(await outline(hive, "aws.py")).toContainEqual(["after", 2, 2]);
  });

  const IGNORING = {
    ".gitignore": "*.log\n!keep.log\nbuild/\n",
    "a.log": "x",
    "keep.log": "x",
    "build/out.js": "x",
    "src/.gitignore": "generated.py\n",
    "src/generated.py": "x",
    "src/real.py": "x",
    "generated.py": "x",
  };
  const SEEN = [".gitignore", "generated.py", "keep.log", "src/.gitignore", "src/real.py"];

  test.each(
    Object.entries({
      "a repository": () => repositoryWith(IGNORING),
      "a folder outside git": () => folderWith(IGNORING),
      "a folder that an outer repository ignores": () => {
        const outer = repositoryWith({ ".gitignore": "shop/\n" }, { name: "home" });
        writeFiles(join(outer, "shop"), IGNORING);
        return join(outer, "shop");
      },
      "a worktree": () => {
        const worktree = join(folderWith(), "other-name");
        git(repositoryWith(IGNORING, { remote: "" }), "worktree", "add", "-q", "--detach", worktree);
        writeFiles(worktree, IGNORING);
        return worktree;
      },
    }),
  )("in %s it sees what git would", async (_name, make) => {
    const hive = await openHive();
    expect((await hive.ingest(make())).project).toBe("shop");
    expect(await indexed(hive)).toEqual(SEEN);
  });

  test("a submodule is named and not entered", async () => {
    const root = repositoryWith({ "a.py": "x" });
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", repositoryWith({ "b.py": "x" }), "vendor/lib");
    expect(reasons(await (await openHive()).ingest(root))).toEqual({
      "vendor/lib": expect.stringContaining("submodule"),
    });
  });

  test("a tracked folder that has become a link is not followed", async () => {
    const root = repositoryWith({ "a.py": "x", "src/b.py": "x" });
    rmSync(join(root, "src"), { recursive: true });
    symlinkSync(folderWith({ "b.py": "private" }), join(root, "src"));
    const hive = await openHive();
    const { ref } = await hive.ingest(root, { ref: "~admin/shop/main" });
    expect(await hive.ok("kairos_grep", { pattern: "x", ref })).toMatchObject({ matches: [{ source_path: "a.py" }] });
    expect(await hive.ok("kairos_grep", { pattern: "private", ref })).toMatchObject({ total: 0 });
  });

  test("kairos.toml can exclude folders and globs", async () => {
    const files = {
      "kairos.toml": 'exclude = ["vendor/", "*.snap", "/top.py"]',
      "a/vendor/x.py": "x",
      "a/b.snap": "x",
      "top.py": "x",
      "a/top.py": "x",
    };
    expect(await indexed(await hiveWith(files))).toEqual(["a/top.py", "kairos.toml"]);
  });
});

test("a file that keeps growing, or vanishes, during an ingest does not fail it", async () => {
  const root = folderWith({ "a.py": "x = 1", "app.log": "start\n", "gone.py": "x" });
  const intercept = (name, _args, send) => {
    appendFileSync(join(root, "app.log"), "more\n");
    if (name === "kairos_upload_manifest") writeFiles(root, { "gone.py": null });
    return send();
  };
  const result = await (await openHive()).ingest(root, { intercept });
  expect([result.total, reasons(result)]).toEqual([2, { "gone.py": expect.stringContaining("ENOENT") }]);
});
