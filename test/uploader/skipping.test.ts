import { expect, test } from "vitest";
import { folderWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";

const FUNCTION = "export function draw() { return 1; }\n";

test("source that looks like junk is indexed, and junk that looks like source is not", async () => {
  const kept = {
    "logo.ts": `const LOGO = "data:image/png;base64,${"iVBORw0KGgo+/A".repeat(3000)}";\n${FUNCTION}`,
    "icon.js": `const PATH = 'M0 0 ${"l(1;2) ".repeat(6000)}';\n${FUNCTION}`,
    "table.js": `const TABLE = [${"0x1f, ".repeat(8000)}];\n${FUNCTION}`,
    "nul.js": `const SEPARATOR = "\0";\n${FUNCTION}`,
  };
  const left = {
    "bundle.js": ['function a(b){return b.c("d")}'.repeat(2000), /minified/],
    "video.ts": [Buffer.from([0x47, 0x40, 0x11, 0x10, 0, ...Array(183).fill(0xff)]), /binary/],
    "wide.py": [Buffer.from("def brew(): pass\n", "utf16le"), /UTF-16 without/],
    "manual.pdf": [`version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9000\n`, /LFS/],
  };
  const hive = await openHive();
  const contents = Object.fromEntries(Object.entries(left).map(([path, [content]]) => [path, content]));
  const { skipped, diagnostics } = await hive.ingest(folderWith({ ...kept, ...contents }));
  expect(diagnostics).toEqual([]);
  expect(skipped).toEqual(
    Object.keys(left)
      .sort()
      .map((path) => ({ path, reason: expect.stringMatching(left[path][1]) })),
  );
  for (const path of Object.keys(kept)) {
    expect((await hive.ok("kairos_show", { artifact_id: path })).spans.at(-1), path).toMatchObject({ name: "draw" });
  }
});
