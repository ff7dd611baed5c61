import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import sql from "sql-template-tag";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Session } from "../../lib/client/session.ts";
import { workspaceExport } from "../../lib/client/tools/workspace-export.ts";
import { workspaceImport } from "../../lib/client/tools/workspace-import.ts";
import { DAY, HOUR } from "../../lib/model/time.ts";
import { sweep } from "../../lib/tools/sweep.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith, openHive } from "../support/hive.ts";
import { publicSurface } from "./surface.ts";

const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d+\.\d+\.\d+$/.test(name));
/** Each has an upgrade step in CHANGELOG.md. */
const RETIRED = [/ board accept-loss$| kairos_board_accept_loss /, / kairos_upload_begin .*parser_version/];
const schemaOf = ({ db }) =>
  db.read(sql`SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%' ORDER BY name`);

test("a release is pinned", () => expect(RELEASES).not.toEqual([]));

describe.each(RELEASES)("what release %s made", (version) => {
  const file = (name) => join(import.meta.dirname, version, name);
  const { now, token, answers } = JSON.parse(readFileSync(file("answers.json"), "utf8"));

  async function storedWorkspace() {
    const folder = folderWith({ "index.db": gunzipSync(readFileSync(file("index.db.gz"))) });
    return Object.assign(await openHive({ env: { LIBSQL_URL: pathToFileURL(join(folder, "index.db")).href } }), {
      now,
    });
  }

  test("no public name has gone", () => {
    const current = new Set(publicSurface());
    expect(
      readFileSync(file("surface.txt"), "utf8")
        .trim()
        .split("\n")
        .filter((fact) => !current.has(fact) && !RETIRED.some((name) => name.test(fact))),
    ).toEqual([]);
  });

  test("its workspace opens with its token, and gives every answer that it gave", async () => {
    const hive = await storedWorkspace();
    for (const { tool, args, answer } of answers)
      expect(await hive.call(tool, args, `khv_${token}`), tool).toMatchObject(answer);
  });

  test("its workspace migrates to the schema of a new one", async () => {
    const hive = await storedWorkspace();
    hive.now = Date.now() + HOUR;
    await sweep(hive.services, 10);
    expect(await schemaOf(hive)).toEqual(await schemaOf(await hiveWith({ "a.py": "x = 1" })));
  });

  test("its files can be replaced and swept without a trace", async () => {
    const hive = await storedWorkspace();
    await hive.ok("kairos_ref_drop", { name: "pr/1" });
    await hive.ingest(folderWith({ "a.txt": "" }), { force: true });
    // A claimed task keeps the files that it started from for two weeks.
    hive.now = Date.now() + 15 * DAY;
    expect(await sweep(hive.services, 10)).toMatchObject({ failed: [] });
    expect(await hive.db.read(sql`SELECT path FROM versions`)).toEqual([{ path: "a.txt" }]);
    expect(await hive.db.read(sql`SELECT imports FROM words_records UNION SELECT key FROM spans`)).toEqual([]);
  });

  test("its export imports whole", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now });
    onTestFinished(() => void vi.useRealTimers());
    const session = new Session({ cwd: folderWith({ "kairos.toml": "" }), env: {} });
    expect(await session.call(workspaceImport, { file: file("export.json") })).toMatchObject({
      status: "ok",
      left_out: [],
    });
    const { members, projects } = JSON.parse(readFileSync(file("export.json"), "utf8"));
    const again = JSON.parse(JSON.stringify(await session.call(workspaceExport, {})));
    expect(again.workspace).toMatchObject({ members, projects });
  });
});
