import type { FileRole } from "../../model/file-roles.ts";

const ASKS_FOR_TESTS = /\b(tests?|tested|testing|specs|fixtures?|mocks?)\b|\btest_|Test/;
const ASKS_FOR: Record<FileRole, RegExp> = {
  test: ASKS_FOR_TESTS,
  "test-support": ASKS_FOR_TESTS,
  example: /\b(example|sample|demo|bench|benchmark)s?\b/i,
  borrowed:
    /\b(vendor(s|ed|ing)?|third[- _]party|generated|compat(ibility)?|legacy|deprecat(ed|ions?)|proto(s|bufs?|c)?)\b/i,
  document: /\b(docs?|documentation|readme|guide|tutorial|manual|changelog|license|how to)\b/i,
};

export function asksFor(role: FileRole, query: string): boolean {
  return ASKS_FOR[role].test(query);
}
