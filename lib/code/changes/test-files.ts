/** Which files a test runner takes, going by their paths. */
import type { FileList } from "../../model/view.ts";
import { roleOfPath } from "../search/roles.ts";

/** `test_cart.py`, `cart_test.go`, `cart.spec.ts`, `CartTests.java`: what is left is the name of the tested file. */
const TEST_AFFIX = /^test_|^tests?(?=\.)|[._-](?:tests?|spec)(?:-d)?(?=\.)|(?<=[a-z0-9])(?:Tests?|Spec|Suite|IT)(?=\.)/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|specs?)\//;
const DATA_FOLDER = /(?:^|\/)_*(?:fixtures?|testdata|mocks?|support|helpers?|utils?|common)_*[/.]/;
/** Their runners take every file in a folder of tests, whatever its name. */
const RUN_BY_FOLDER = new Set(["javascript", "typescript", "tsx", "rust"]);
/** A test's pages and styles are code, but nothing runs them. */
const NEVER_RUN = new Set(["html", "css"]);

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const nameOf = (path: string): string => path.slice(folderOf(path).length);

function isTestFile(path: string, language: string): boolean {
  if (NEVER_RUN.has(language)) return false;
  if (language === "go" && !path.endsWith("_test.go")) return false;
  if (TEST_AFFIX.test(nameOf(path))) return !/(?:^|\/)(?:fixtures?|testdata)\//.test(path);
  return RUN_BY_FOLDER.has(language) && TEST_FOLDER.test(path) && !DATA_FOLDER.test(path);
}

const known = new WeakMap<FileList, Map<string, number>>();

/** The versions of the test files, by path. */
export function testFilesIn(files: FileList): ReadonlyMap<string, number> {
  let tests = known.get(files);
  if (!tests) {
    tests = new Map();
    for (const { path, kind, language, version } of files.values()) {
      if (kind === "code" && isTestFile(path, language)) tests.set(path, version);
    }
    known.set(files, tests);
  }
  return tests;
}

/** Fixtures and helpers, as well as the tests themselves. */
export const servesTests = (path: string): boolean => roleOfPath(path) === "test";

/** `src/cart/index.ts`, `cart.py` and `tests/test_cart.py` all give `cart`. */
export function subjectOfFile(path: string): string {
  const plain = (name: string): string => name.replace(/\..*/, "").replace(/[_-]/g, "").toLowerCase();
  const own = plain(nameOf(path).replace(TEST_AFFIX, ""));
  const standsForFolder = ["", "index", "init", "mod", "main"].includes(own);
  return standsForFolder ? plain(nameOf(folderOf(path).slice(0, -1)).replace(/^test_/, "")) : own;
}
