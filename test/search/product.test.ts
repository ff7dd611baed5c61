import { expect, test } from "vitest";
import { show } from "../../lib/tools/code/show.ts";
import { hiveWith } from "../support/hive.ts";

const pathsOf = async (hive, tool, query) =>
  (await hive.ok(tool, { query })).hits.map(({ provenance }) => provenance.source_path);

const lesson = (n) => `from kettle import Kettle

def cleanup_after_boiling_${n}():
    """Cleanup after boiling, step ${n}."""
    Kettle().boil()
`;

const KETTLE = {
  "pyproject.toml": '[project]\nname = "kettle"\ndescription = "Boils water for other programs"\n',
  "kettle/__init__.py": "from .core import Kettle\n",
  "kettle/core.py": `from shared.units import litres

class Kettle:
    level = 0
    def boil(self):
        self.drain()
    def drain(self):
        """The cleanup after boiling."""
        litres(self.level)
`,
  "shared/units.py": "def litres(level):\n    return level\n",
  ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`walkthrough/boiling_${n}.py`, lesson(n)])),
};

test("what a manifest ships comes before a folder that only uses it, whatever that is called", async () => {
  const hive = await hiveWith(KETTLE);
  for (const tool of ["kairos_search", "kairos_explore"]) {
    expect.soft((await pathsOf(hive, tool, "cleanup after boiling"))[0], tool).toBe("kettle/core.py");
  }
  expect((await pathsOf(hive, "kairos_search", "example of cleanup after boiling"))[0]).toMatch(/^walkthrough/);
  const [imported] = (await hive.ok("kairos_search", { query: "litres", explain: true })).hits;
  expect(imported.signals, "what the product imports is product too").not.toHaveProperty("unshipped");

  const text = show.render(await hive.ok("kairos_show", { artifact_id: "." }));
  expect(text).toContain("Package kettle in ./: Boils water for other programs; starts at kettle/__init__.py\n");
  expect(text).toMatch(/^walkthrough\/ .* \(uses the product, not shipped\)$/m);
  expect(text, "members count for their class").toMatch(
    /Most used by other files:\n\S+ class Kettle \(12\)\n\S+ function litres/,
  );
});

test("an application's folders are all product", async () => {
  const hive = await hiveWith({
    "package.json": '{ "name": "shop", "main": "index.js" }',
    "src/money.js": 'import "./tax.js";\nexport const round = () => 1;\n',
    "server/refund.js": 'import { round } from "../src/money.js";\nexport const refund = () => round();\n',
  });
  const [hit] = (await hive.ok("kairos_search", { query: "refund", explain: true })).hits;
  expect(hit.signals).not.toHaveProperty("unshipped");
});

test.each([
  ["package.json", (name, uses) => `{ "name": "@shop/${name}", "dependencies": { "@shop/${uses}": "*" } }`],
  ["Cargo.toml", (name, uses) => `[package]\nname = "${name}"\n[dependencies]\n${uses} = "1"\n`],
  ["build.gradle", (_name, uses) => `dependencies { api(project(":${uses}")) }\n`],
])("in a monorepo of %s, the package that others depend on comes first", async (manifest, textOf) => {
  const packages = Object.entries({ admin: "zinc", mobile: "zinc", zinc: "other" }).flatMap(([name, uses]) => [
    [`${name}/${manifest}`, textOf(name, uses)],
    [`${name}/src/retry.ts`, "export function retryRequest() {}\n"],
  ]);
  const hive = await hiveWith(Object.fromEntries(packages));
  expect((await pathsOf(hive, "kairos_search", "retry a request"))[0]).toBe("zinc/src/retry.ts");
  const { map } = await hive.ok("kairos_show", { artifact_id: "." });
  expect(map.packages[0]).toMatchObject({ path: "zinc", dependents: 2 });
});

test("translations, versioned documents and copied files count once", async () => {
  const page = "# Webhook signatures\n\nHow a webhook is signed.\n";
  const steps = Array.from({ length: 30 }, (_, n) => `    step_${n}(webhook)\n`).join("");
  const hive = await hiveWith({
    ...Object.fromEntries(["de", "en", "pt-BR"].map((language) => [`docs/${language}/hooks.md`, page])),
    "versioned_docs/version-1.x/hooks.md": page,
    "docs/en/faq.md": "# Questions\n\nA webhook has signatures.\n",
    "a/sign.py": `def webhook_signatures(webhook):\n${steps}`,
    "b/sign.py": `def webhook_signatures(webhook):\n${steps}    done()\n`,
    "c/check.py": "def check(webhook):\n    return signatures\n",
  });
  const paths = await pathsOf(hive, "kairos_search", "signatures of a webhook");
  const editions = paths.filter((path) => path.endsWith("hooks.md"));
  expect(editions[0]).toBe("docs/en/hooks.md");
  expect(paths.indexOf("docs/en/faq.md"), "another page before a translation").toBeLessThan(paths.indexOf(editions[1]));
  const { hits } = await hive.ok("kairos_search", {
    query: "signatures of a webhook",
    explain: true,
    language: "python",
  });
  expect(hits.filter(({ signals }) => signals.copy).map(({ name }) => name)).toEqual(["webhook_signatures"]);
});
