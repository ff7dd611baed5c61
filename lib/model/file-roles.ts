/** What a file is for, going by its path. Every feature that treats tests, examples or documents apart asks here. */

import { FORMATS } from "./formats.ts";
import linguist from "./linguist.json" with { type: "json" };
import type { ListedFile } from "./view.ts";

/**
 * What a file is when it is not the project's own source. A `test` is what a runner collects; `test-support` is a
 * fixture, a helper, a mock or a set-up file. `borrowed` is vendored, generated or superseded.
 */
export type FileRole = "test" | "test-support" | "example" | "borrowed" | "document";

/**
 * Linguist keeps a repository's language statistics free of libraries and boilerplate, and a wrong guess costs it
 * little. A pattern of its that matches one of these paths would hide what people write themselves, so it is left out.
 */
const OWN_WORK = [
  ...["src/cache/store.ts", "src/env/index.ts", "src/external/billing.ts", "Dependencies/Clock.swift"],
  ...["src/types.d.ts", "src/bootstrap.js", "src/effects.js", "src/controls.js", "src/prototype.js", "src/Chart.js"],
  ...["src/react.js", "src/angular.js", "src/d3.js", "src/foundation.js", "styles/import.css", "fabfile.py"],
  ...[".github/workflows/ci.yml", ".gitignore", "Jenkinsfile", "Vagrantfile", "packages/api.v1.2/index.ts"],
  ...["src/license.ts", "src/readme.py"],
];

function anyOf(patterns: string[]): RegExp {
  const kept = patterns.filter((pattern) => !OWN_WORK.some((path) => new RegExp(pattern).test(path)));
  return new RegExp(kept.join("|"));
}

const VENDORED_OR_GENERATED = anyOf([...linguist.vendored, ...linguist.generated]);
const DOCUMENTATION = anyOf(linguist.documentation);

/** Linguist knows most generated code by its content, and has no notion of tests. These go by convention. */
const GENERATED = /(^|[/._-])(generated|pb2?|pb2_grpc)[/._-]|\.(g|freezed)\.dart$|\.g\.cs$|[._]gen\.(go|tsx?)$/i;
const SUPERSEDED = /(^|[/._-])(compat|legacy|deprecated)[/._-]/i;
/** A `testing` folder inside a package is shipped for its users' tests, and so is source. */
const AMONG_TESTS = [
  /(?:^|\/)(?:[^/]*[._-])?test(?:s|data|suite)?(?:[._-][^/]*)?\//,
  /^testing\/|(?:^|\/)_*(?:specs?|fixtures?|mocks?|snapshots|e2e|cypress)_*\//,
  /(?:^|[a-z/.])Tests?\//,
  /[._-](?:tests?|spec|fixtures?|mocks?|e2e)\.[^/]*$|(?:^|\/)(?:test|spec)[_-][^/]*$/,
  /(?:^|\/)(?:conftest\.py|(?:jest|vitest)[.-]setup\.\w+|setupTests\.\w+)$/,
];
/** What lies here is input for tests, even if it is named like one. */
const TEST_DATA = /(?:^|\/)_*(?:fixtures?|test[-_]?data|snapshots|mocks)_*\//;
/** Where a runner takes a whole folder, these are the files that it is told to leave. */
const TEST_HELPER =
  /(?:^|\/)_*(?:test[._-]?)?(?:fixtures?|mocks?|support|helpers?|utils?|common|setup|conftest)_*(?:\/|\.\w+$)/;
const NAMED_AS_TEST = /(?:[._-](?:tests?|spec)(?:-d)?|[a-z]Tests?)\.\w+$|(?:^|\/)test_[^/]*\.(?:py|rb)$/;
const EXAMPLE = /(^|\/)_?(examples?|samples?|demos?|bench|benches|benchmarks?)\//i;

/** On the JVM the folders below a source root spell a package, such as `com.example.demo`, and say nothing of a role. */
const PACKAGE_FOLDERS =
  /(?<=(?:^|\/)src\/\w+\/(?:java|kotlin|scala|groovy)\/).*\/|(?<=^|\/)(?:com|org)\/example\/(?:.*\/)?/;

const COLLECTED_TESTS = [...new Set(FORMATS.flatMap(({ tests }) => tests ?? []))];

function isCollected(path: string): boolean {
  if (TEST_DATA.test(path) || !COLLECTED_TESTS.some((pattern) => pattern.test(path))) return false;
  return NAMED_AS_TEST.test(path) || !TEST_HELPER.test(path);
}

function findRole(fullPath: string): FileRole | undefined {
  const path = fullPath.replace(PACKAGE_FOLDERS, "");
  if (isCollected(path)) return "test";
  if (AMONG_TESTS.some((pattern) => pattern.test(path))) return "test-support";
  if (EXAMPLE.test(path)) return "example";
  if (VENDORED_OR_GENERATED.test(path) || GENERATED.test(fullPath) || SUPERSEDED.test(fullPath)) return "borrowed";
  return DOCUMENTATION.test(path) ? "document" : undefined;
}

/** Whether a path is `borrowed` only for a word such as `compat`, and so is the project's own work after all. */
export function isOwnLegacy(path: string): boolean {
  return SUPERSEDED.test(path) && roleOfPath(path.replace(new RegExp(SUPERSEDED, "gi"), "$1own/")) === undefined;
}

/** A search asks about the same few thousand paths again and again, and Linguist has hundreds of patterns. */
const MAX_REMEMBERED_PATHS = 20_000;
const rolesByPath = new Map<string, FileRole | undefined>();

/** The role that a path alone shows. The project's own source has none. */
export function roleOfPath(path: string): FileRole | undefined {
  if (!rolesByPath.has(path)) {
    if (rolesByPath.size >= MAX_REMEMBERED_PATHS) rolesByPath.clear();
    rolesByPath.set(path, findRole(path));
  }
  return rolesByPath.get(path);
}

export function roleOf({ path, kind }: Pick<ListedFile, "path" | "kind">): FileRole | undefined {
  return roleOfPath(path) ?? (kind === "document" || kind === "text" ? "document" : undefined);
}

/** Whether a test runner would collect the file. */
export function isTest(path: string): boolean {
  return roleOfPath(path) === "test";
}

/** Whether it is a test, or a fixture, helper or set-up file for tests. */
export function servesTests(path: string): boolean {
  return isTest(path) || roleOfPath(path) === "test-support";
}
