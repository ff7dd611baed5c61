import { expect, test } from "vitest";
import { changesOf, hiveWithEdits } from "./report.ts";

const script = (head, body) => `${head}\ntest("holds", () => {\n  ${body};\n});\n`;
const UNRELATED = { "other/far.test.js": script("", "expect(1)"), "other/test_far.py": "def test_far():\n    pass\n" };
const SAW = { "lib/kit/saw.js": "export function cut(n) {\n  return n / 2;\n}\n" };
const EDITED_SAW = { "lib/kit/saw.js": ["2", "3"] };
const USES_ALIAS = { ...SAW, "test/bench.test.js": script('import { cut } from "@tools/saw";', "cut(2)") };

const CASES = {
  "an alias of jest's": {
    files: {
      ...USES_ALIAS,
      "jest.config.js": 'module.exports = { moduleNameMapper: { "^@tools/(.*)$": "<rootDir>/lib/kit/$1" } };',
    },
    edits: EDITED_SAW,
    tests: ["test/bench.test.js"],
  },
  "an alias of a bundler's": {
    files: {
      ...USES_ALIAS,
      "vite.config.ts":
        'export default { resolve: { alias: [{ find: "@tools", replacement: resolve(__dirname, "lib", "kit") }] } };',
    },
    edits: EDITED_SAW,
    tests: ["test/bench.test.js"],
  },
  "an alias in package.json": {
    files: {
      ...USES_ALIAS,
      "package.json": '{ "jest": { "moduleNameMapper": { "^@tools/(.*)$": "<rootDir>/lib/kit/$1" } } }',
    },
    edits: EDITED_SAW,
    tests: ["test/bench.test.js"],
  },
  "a set-up file, which is no test itself": {
    files: {
      "app/saw.js": SAW["lib/kit/saw.js"],
      "app/vitest.config.js": 'export default { test: { setupFiles: ["./test/prepare.js"] } };\n',
      "app/test/prepare.js": 'import { cut } from "../saw.js";\ncut(1);\n',
      "app/src/diary.test.js": script("", "expect(1)"),
    },
    edits: { "app/saw.js": ["2", "3"] },
    tests: ["app/src/diary.test.js"],
  },
  "a mock of a file": {
    files: {
      ...SAW,
      "lib/kit/__mocks__/saw.js": "export const cut = () => 0;\n",
      "test/bill.test.js": script('import { cut } from "../lib/kit/saw.js";', "cut()"),
    },
    edits: { "lib/kit/__mocks__/saw.js": ["0", "1"] },
    tests: ["test/bill.test.js"],
  },
  "a mock of a package": {
    files: {
      "__mocks__/axios.js": "export const get = () => 0;\n",
      "api.js": 'import "axios";\n',
      "bill.test.js": script('import "./api.js";', "get()"),
    },
    edits: { "__mocks__/axios.js": ["0", "1"] },
    tests: ["bill.test.js"],
  },
  "a glob": {
    files: {
      ...SAW,
      "lib/tools.js": 'export const tools = import.meta.glob("./kit/*.js");\n',
      "lib/styles.js": 'export const styles = import.meta.glob("./kit/*.css");\n',
      "test/all.test.js": script('import { tools } from "../lib/tools.js";', "expect(tools)"),
      "test/looks.test.js": script('import { styles } from "../lib/styles.js";', "expect(styles)"),
    },
    edits: EDITED_SAW,
    tests: ["test/all.test.js"],
  },
  "imported data": {
    files: {
      "src/rates.json": '{ "vat": 20 }\n',
      "src/tax.js": 'import rates from "./rates.json";\n',
      "test/bill.test.js": script('import "../src/tax.js";', "bill()"),
    },
    edits: { "src/rates.json": ["20", "21"] },
    tests: ["test/bill.test.js"],
  },
  "data that a function opens": {
    files: {
      "data/rates.csv": "vat,20\n",
      "tax.py": 'def rates():\n    return open("data/rates.csv")\n',
      "test_bill.py": "from tax import rates\n\ndef test_bill():\n    rates()\n",
    },
    edits: { "data/rates.csv": ["20", "21"] },
    tests: ["test_bill.py"],
  },
  "a snapshot": {
    files: {
      "src/__snapshots__/bill.test.js.snap": "exports[`a`] = `1`;\n",
      "src/bill.test.js": script("", "expect(1)"),
    },
    edits: { "src/__snapshots__/bill.test.js.snap": ["1", "2"] },
    tests: ["src/bill.test.js"],
  },
  "the name of a Django route": {
    files: {
      "rooms/urls.py":
        "from . import views\n\nurlpatterns = [\n    path('free/', views.vacancies, name='free-rooms'),\n    path('paid/', views.bills, name='bills'),\n]\n",
      "rooms/views.py": "def vacancies(request):\n    return 3\n\ndef bills(request):\n    return 0\n",
      "inn/test_pages.py": "def test_page(client):\n    client.get(reverse('rooms:free-rooms'))\n",
      "inn/test_money.py": "def test_page(client):\n    client.get('/paid/')\n",
    },
    edits: { "rooms/views.py": ["3", "4"] },
    tests: ["inn/test_pages.py"],
  },
  "the path of a decorated route, through a helper": {
    files: {
      "app.py": "def count():\n    return 3\n\n@app.get('/rooms/<int:id>/beds')\ndef beds(id):\n    return count()\n",
      "test_pages.py": "def test_page(client):\n    client.get(f'/api/rooms/{room}/beds?all')\n",
    },
    edits: { "app.py": ["3", "4"] },
    tests: ["test_pages.py"],
  },
  "a handler that is written in its route": {
    files: {
      "server.js": 'app.get("/free", (request, response) => {\n  response.json(3);\n});\n',
      "e2e/pages.test.js": script("", 'fetch("http://localhost/free")'),
    },
    edits: { "server.js": ["3", "4"] },
    tests: ["e2e/pages.test.js"],
  },
  "a message that it expects": {
    files: {
      "cli.py": 'print("the basket has no items")\n',
      "test_run.py": 'def test_run():\n    assert "the basket has no" in run()\n',
    },
    edits: { "cli.py": ["has no items", "is empty"] },
    tests: ["test_run.py"],
  },
  "a Rails action": {
    files: {
      "config/routes.rb":
        'Rails.application.routes.draw do\n  get "free", to: "rooms#vacancies", as: :open_doors\nend\n',
      "app/controllers/rooms_controller.rb": "class RoomsController\n  def vacancies\n    3\n  end\nend\n",
      "spec/requests/pages_spec.rb": 'it "lists" do\n  get open_doors_path\nend\n',
    },
    edits: { "app/controllers/rooms_controller.rb": ["3", "4"] },
    tests: ["spec/requests/pages_spec.rb"],
  },
};

test.each(Object.entries(CASES))("a test is found through %s", async (_way, { files, edits, tests }) => {
  const report = await changesOf({ ...UNRELATED, ...files }, edits);
  expect(report.tests.map(({ source_path }) => source_path)).toEqual(tests);
});

test("the reply leads with a few tests, and the rest are there for the asking", async () => {
  const paths = Array.from({ length: 20 }, (_, number) => `test/${number}.test.js`);
  const tests = paths.map((path) => [path, script('import { cut } from "../lib/kit/saw.js";', "cut(2)")]);
  const hive = await hiveWithEdits({ ...SAW, ...Object.fromEntries(tests) }, EDITED_SAW);
  const report = await hive.ok("kairos_changes", { ref: "topic" });
  expect(report.tests).toHaveLength(8);
  expect(report.totals.tests).toBe(20);
  expect((await hive.ok("kairos_changes", { ref: "topic", cursor: report.cursor })).tests).toHaveLength(12);
  expect((await hive.ok("kairos_changes", { ref: "topic", tests_only: true })).tests).toHaveLength(20);
});
