import type { Span } from "../../model/code.ts";
import type { Passage } from "../../model/search.ts";
import { CALLABLE_KINDS } from "../../model/structure.ts";
import type { CandidateFile } from "./files.ts";
import type { Measures } from "./signals.ts";

/** Some languages keep tests beside the code, in a module or class that is named so. */
const IN_TESTS = /(^|[.:])tests?[.:]/;

/** Something that may answer a report. */
export interface Candidate {
  file: CandidateFile;
  /** A whole function, or else one span. */
  span: Span;
  /** Those stretches of it that were read, in order. */
  passages: Passage[];
  /** The lines at which a stack trace or an anchor points. */
  pointedLines: number[];
  measures: Measures;
}

export function isCallable({ kind }: Span): boolean {
  return (CALLABLE_KINDS as ReadonlySet<string>).has(kind);
}

export function isTestWithinSource({ kind, qualified_name }: { kind: string; qualified_name: string }): boolean {
  return kind === "test" || IN_TESTS.test(qualified_name);
}
