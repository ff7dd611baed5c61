import type { ListedFile } from "../../model/view.ts";
import linguist from "./linguist.json" with { type: "json" };

/** What a file is when it is not the project's own source. Such files are seldom the answer, unless asked for. */
export type Role = "test" | "example" | "borrowed" | "document";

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
const TEST_PATHS = [
  /(^|[/._-])test(s|ing|data)?[/._-]/,
  /(^|\/)(specs?|fixtures?|mocks?|e2e)[/_-]/,
  /[._-](specs?|fixtures?|mocks?|e2e)[/._-]/,
  /[a-z/](Tests?|Spec|Suite)[/.]|^Tests?\//,
  /(^|\/)conftest\.py$/,
];
const EXAMPLE = /(^|\/)_?(examples?|samples?|demos?|bench|benches|benchmarks?)\//i;

/** On the JVM the folders below a source root spell a package, such as `com.example.demo`, and say nothing of a role. */
const PACKAGE_FOLDERS =
  /(?<=(?:^|\/)src\/\w+\/(?:java|kotlin|scala|groovy)\/).*\/|(?<=^|\/)(?:com|org)\/example\/(?:.*\/)?/;

const ASKS_FOR: Record<Role, RegExp> = {
  test: /\b(tests?|tested|testing|specs|fixtures?|mocks?)\b|\btest_|Test/,
  example: /\b(example|sample|demo|bench|benchmark)s?\b/i,
  borrowed:
    /\b(vendor(s|ed|ing)?|third[- _]party|generated|compat(ibility)?|legacy|deprecat(ed|ions?)|proto(s|bufs?|c)?)\b/i,
  document: /\b(docs?|documentation|readme|guide|tutorial|manual|changelog|license|how to)\b/i,
};

/** The role that a path alone shows. */
export function roleOfPath(fullPath: string): Role | undefined {
  const path = fullPath.replace(PACKAGE_FOLDERS, "");
  if (TEST_PATHS.some((pattern) => pattern.test(path))) return "test";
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
const rolesByPath = new Map<string, Role | undefined>();

export function roleOf({ path, kind }: Pick<ListedFile, "path" | "kind">): Role | undefined {
  if (!rolesByPath.has(path)) {
    if (rolesByPath.size >= MAX_REMEMBERED_PATHS) rolesByPath.clear();
    rolesByPath.set(path, roleOfPath(path));
  }
  return rolesByPath.get(path) ?? (kind === "document" || kind === "text" ? "document" : undefined);
}

export function asksFor(role: Role, query: string): boolean {
  return ASKS_FOR[role].test(query);
}
