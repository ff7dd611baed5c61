/**
 * A report names what its author called, and the fault is often one call further down. So a candidate
 * gains from the candidates that it calls and is called by. They go by name: the graph would take
 * round trips that ranking does not have.
 */
import { groupBy } from "../../model/lists.ts";
import type { Candidate } from "./candidate.ts";
import { withoutComments } from "./comments.ts";

function namesCalledBy({ passages }: Candidate): Set<string> {
  const code = withoutComments(passages.flatMap(({ lines }) => lines)).join("\n");
  return new Set(code.match(/(?<![\w#])#?\w+(?=\()/g));
}

/** `functions` have their other measures already. */
export function measureCalls(functions: Candidate[]): void {
  const byName = groupBy(functions, ({ span }) => span.name);
  for (const caller of functions) {
    const { measures } = caller;
    const match = (measures.text ?? 0) * (measures.title ?? 0);
    for (const name of namesCalledBy(caller)) {
      const named = name === caller.span.name ? [] : (byName.get(name) ?? []);
      const inSameFile = named.filter(({ file }) => file === caller.file);
      const callees = inSameFile.length > 0 ? inSameFile : named;
      for (const { measures: callee } of callees) {
        const subject = (callee.mentioned ?? 0) * (callee.title ?? 0);
        callee.called = Math.max(callee.called ?? 0, match / callees.length);
        measures.calls = Math.max(measures.calls ?? 0, subject / callees.length);
      }
    }
  }
}
