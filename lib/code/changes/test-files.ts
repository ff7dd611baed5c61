/** Which files a test runner takes, going by their paths. */

import { isTest } from "../../model/file-roles.ts";
import type { FileList } from "../../model/view.ts";

/** `test_cart.py`, `cart_test.go`, `cart.spec.ts`, `CartTests.java`: what is left is the name of the tested file. */
const TEST_AFFIX = /^test_|^tests?(?=\.)|[._-](?:tests?|spec)(?:-d)?(?=\.)|(?<=[a-z0-9])(?:Tests?|Spec|Suite|IT)(?=\.)/;

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const nameOf = (path: string): string => path.slice(folderOf(path).length);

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
