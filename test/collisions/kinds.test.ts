import { describe, expect, test } from "vitest";
import { commitAll, git, writeFiles } from "../support/files.ts";
import { teamWith } from "./team.ts";

const cart = ({ imports = "", first = 1, last = 1, more = "" } = {}) =>
  `import os\n${imports}\n\ndef total(items):\n    first = ${first}\n    middle = 0\n    last = ${last}\n    return first + last\n${more}`;
const FILES = { "cart.py": cart(), "notes.md": "# Notes\n\nOne.\n", "logo.png": Buffer.from([0, 1]) };

describe("two checkouts", () => {
  test.each([
    ["the same line", { "cart.py": cart({ first: 2 }) }, { "cart.py": cart({ first: 3 }) }, "conflict cart.py total"],
    [
      "lines apart",
      { "cart.py": cart({ first: 2 }) },
      { "cart.py": cart({ last: 3 }) },
      "same_definition cart.py total",
    ],
    [
      "imports",
      { "cart.py": cart({ imports: "import re\n" }) },
      { "cart.py": cart({ imports: "import io\n" }) },
      "conflict cart.py",
    ],
    ["prose", { "notes.md": "# Notes\n\nTwo.\n" }, { "notes.md": "# Notes\n\nThree.\n" }, "conflict notes.md"],
    ["a new path", { "tax.py": "RATE = 1\n" }, { "tax.py": "print(2)\n" }, "conflict tax.py"],
    ["a file that one removes", { "notes.md": null }, { "notes.md": "# Notes\n\nTwo.\n" }, "conflict notes.md"],
    [
      "a binary",
      { "logo.png": Buffer.from([0, 2, 2]) },
      { "logo.png": Buffer.from([0, 3, 3, 3]) },
      "conflict logo.png",
    ],
  ])("that both change %s are each told", async (_what, anns, bobs, told) => {
    const { member } = await teamWith(FILES);
    const [ann, bob] = [await member("ann"), await member("bob")];
    await ann.commit("one", anns);
    await bob.commit("two", bobs);
    expect(await ann.collisions()).toEqual([`${told} with bob`]);
    expect(await bob.collisions()).toEqual([`${told} with ann`]);
  });

  test("merge through a rename, as git does", async () => {
    const { member } = await teamWith(FILES);
    const ann = await member("ann", { "cart.py": null, "basket.py": cart({ imports: "import re\n" }) });
    const bob = await member("bob", { "cart.py": cart({ last: 3 }) });
    expect(await bob.collisions()).toEqual([]);
    await ann.edit({ "basket.py": cart({ last: 2 }) });
    expect(await bob.collisions()).toEqual(["conflict cart.py total with ann"]);
  });

  test("are compared line by line when they left main at different commits", async () => {
    const { member, advanceMain } = await teamWith(FILES);
    const ann = await member("ann", { "cart.py": cart({ first: 2 }) });
    const imports = "import io\nimport re\n";
    await advanceMain({ "cart.py": cart({ imports }) });
    const bob = await member("bob", { "cart.py": cart({ imports, last: 3 }) });
    expect(await ann.collisions()).toEqual(["same_definition cart.py total with bob"]);
    await bob.edit({ "cart.py": cart({ imports, first: 3 }) });
    expect(await ann.collisions()).toEqual(["conflict cart.py total with bob"]);
  });

  test("never show each other their text", async () => {
    const { member } = await teamWith(FILES);
    const ann = await member("ann", { "cart.py": cart({ first: 2 }) });
    await member("bob", { "cart.py": cart({ first: '"canary"' }) });
    for (const tool of ["kairos_changes", "catchup", "kairos_work_in_progress"]) {
      const reply = JSON.stringify(await ann.call(tool));
      expect(reply, tool).toContain('"kind":"conflict"');
      expect(reply, tool).not.toContain("canary");
    }
  });
});

describe("the default ref", () => {
  test("collides with what it has gained since the fork", async () => {
    const { member, advanceMain } = await teamWith(FILES);
    const ann = await member("ann", { "cart.py": cart({ first: 2 }) });
    await advanceMain({ "cart.py": cart({ first: 3 }) });
    expect(await ann.collisions()).toEqual(["conflict cart.py total with main"]);
  });

  test("ends a squashed branch for good, although it rewrites the same lines later", async () => {
    const { hive, member, advanceMain } = await teamWith(FILES);
    const ann = await member("ann");
    await ann.commit("topic", { "cart.py": cart({ first: 2 }) });
    await advanceMain({ "cart.py": cart({ first: 2, imports: "import re\n" }) });
    await advanceMain({ "cart.py": cart({ first: 3, imports: "import re\n" }) });
    const bob = await member("bob", { "cart.py": cart({ first: 4, imports: "import re\n" }) });
    expect(await bob.collisions()).toEqual([]);
    expect(await ann.collisions()).toEqual([]);
    expect((await hive.ok("kairos_work_in_progress")).refs).toMatchObject([{ writer: "bob" }]);
  });
});

test("a job's summary names the branches that collide, and no checkout", async () => {
  const { hive, root, member } = await teamWith(FILES);
  await member("ann", { "cart.py": cart({ first: 2 }) });
  const caller = { name: "robot", role: "ci" };
  async function push(ref, first) {
    git(root, "checkout", "-q", "-b", ref, "main");
    writeFiles(root, { "cart.py": cart({ first }) });
    commitAll(root);
    return hive.ingest(root, { caller, ref });
  }
  await push("one", 3);
  const report = await hive.as(caller)("kairos_upload_report", { upload_id: (await push("two", 4)).upload_id });
  expect(report.overlaps.map(({ kind, ref }) => `${kind} ${ref}`)).toEqual(["conflict one", "conflict a checkout"]);
  expect(JSON.stringify(report)).not.toContain("ann");
});
