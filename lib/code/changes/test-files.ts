/** Which files a test runner takes, going by their paths. */

import { isTest } from "../../model/file-roles.ts";
import type { FileList } from "../../model/view.ts";
import type { File } from "../graph/nodes.ts";

/** `test_cart.py`, `cart_test.go`, `cart.spec.ts`, `CartTests.java`: what is left is the name of the tested file. */
const TEST_AFFIX = /^test_|^tests?(?=\.)|[._-](?:tests?|spec)(?:-d)?(?=\.)|(?<=[a-z0-9])(?:Tests?|Spec|Suite|IT)(?=\.)/;

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
export const nameOf = (path: string): string => path.slice(folderOf(path).length);

/** What a script that tests something calls. */
const TEST_WORDS = ["test", "it", "describe", "expect", "assert", "equal", "strictEqual", "deepStrictEqual", "ok"];
/** The settings of a test runner, which hold for every test beside and below them. */
const RUNNER_SETTINGS =
  /(?:^|\/)(?:(?:jest|vitest|vite|playwright|cypress|karma)\.(?:conf|workspace)[^/]*|\.mocharc\.\w+|pytest\.ini|tox\.ini|phpunit\.xml[^/]*|\.rspec)$/;

export const isRunnerSettings = (path: string): boolean => RUNNER_SETTINGS.test(path);

/** Whether only the file's content can tell if it is a test, since nothing but its folder suggests so. */
export const isTestByFolder = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path) && !TEST_AFFIX.test(nameOf(path));

/** A script among the tests that tests nothing is a helper or a set-up file. */
export function hasTests(file: File): boolean {
  if (!isTest(file.path)) return false;
  if (!isTestByFolder(file.path) || file.definitions.some((node) => node.isTest)) return true;
  const offersSomething =
    file.exports.size > 0 ||
    file.root.children.some(({ hidden }) => !hidden && file.definitions.some((each) => each.hidden));
  return (
    !offersSomething && TEST_WORDS.some((word) => file.usesOf(word).some(({ predicate }) => predicate === "calls"))
  );
}

const known = new WeakMap<FileList, Map<string, number>>();

/** The versions of the test files, by path. */
export function testFilesIn(files: FileList): ReadonlyMap<string, number> {
  let tests = known.get(files);
  if (!tests) {
    tests = new Map();
    for (const { path, kind, version } of files.values()) {
      if (kind === "code" && isTest(path)) tests.set(path, version);
    }
    known.set(files, tests);
  }
  return tests;
}

/** `src/cart/index.ts`, `cart.py` and `tests/test_cart.py` all give `cart`. */
export function subjectOfFile(path: string): string {
  const plain = (name: string): string => name.replace(/\..*/, "").replace(/[_-]/g, "").toLowerCase();
  const own = plain(nameOf(path).replace(TEST_AFFIX, ""));
  const standsForFolder = ["", "index", "init", "mod", "main"].includes(own);
  return standsForFolder ? plain(nameOf(folderOf(path).slice(0, -1)).replace(/^test_/, "")) : own;
}
