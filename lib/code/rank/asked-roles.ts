/** Whether a question is after tests, examples or documents, and not after the project's own source. */
import type { FileRole } from "../../model/file-roles.ts";
import type { Question } from "./question.ts";

const ASKS_FOR_TESTS = /\b(tests?|tested|testing|specs|fixtures?|mocks?)\b|\btest_|Test/;
const ASKS_FOR: Record<FileRole, RegExp> = {
  test: ASKS_FOR_TESTS,
  "test-support": ASKS_FOR_TESTS,
  example: /\b(example|sample|demo|bench|benchmark|tutorial)s?\b/i,
  borrowed:
    /\b(vendor(s|ed|ing)?|third[- _]party|generated|compat(ibility)?|legacy|deprecat(ed|ions?)|proto(s|bufs?|c)?)\b/i,
  document: /\b(docs?|documentation|readme|guide|tutorial|manual|changelog|license|how to)\b/i,
};

/** "The test client" and "documentation generation" may well be about source. These words seldom are. */
const ASKS_PLAINLY =
  /\b(tests|tested|test (that|for|of)|which test|examples?|docs|readme|changelog|tutorials?|vendored)\b|\btest_/i;
/** A document needs more, since it lacks the signals of a definition. A doubtful word only lifts the setback. */
const STRENGTH = { document: 1.5, plain: 1, doubtful: 0.1 };

type Asking = Pick<Question, "title" | "isShort">;

/** A long report says "test" for other reasons. */
export function asksFor(role: FileRole, { title, isShort }: Asking): boolean {
  return isShort && ASKS_FOR[role].test(title);
}

export function asksForSurroundings(question: Asking): boolean {
  return (Object.keys(ASKS_FOR) as FileRole[]).some((role) => asksFor(role, question));
}

/** For a role that is asked for. */
export function strengthOfAsking(role: FileRole, { title }: Asking): number {
  if (!ASKS_PLAINLY.test(title)) return STRENGTH.doubtful;
  return role === "document" ? STRENGTH.document : STRENGTH.plain;
}
