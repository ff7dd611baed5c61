/** Says what the search for dangling uses could not judge, so that a short list never passes for a clean one. */
import { groupBy } from "../../model/lists.ts";
import { plural } from "../../model/text.ts";
import type { Node } from "../graph/nodes.ts";
import { isFunction } from "../graph/values.ts";
import { changesSignature } from "./definitions.ts";
import type { EditedCode } from "./edit.ts";
import type { Finding } from "./finding.ts";

const NAMED_AT_MOST = 3;

export interface Gaps {
  code: EditedCode;
  findings: Finding[];
  /** The reshaped methods that may have overridden one from outside the project. */
  possibleOverrides: Node[];
  /** The names of which not every use was read. */
  cut: string[];
  /** False if the limits on reading ended the search early. */
  isSettled: boolean;
}

export function someOf(items: string[]): string {
  const distinct = [...new Set(items)];
  const more = distinct.length - NAMED_AT_MOST;
  return distinct.slice(0, NAMED_AT_MOST).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Each completes "Not checked: …". */
export function describeGaps({ code, findings, possibleOverrides, cut, isSettled }: Gaps): string[] {
  const gaps: string[] = [];
  const note = (items: string[], describe: (some: string) => string): void => {
    if (items.length > 0) gaps.push(describe(someOf(items)));
  };
  const { unread } = code.comparison;
  if (unread.length > 0) gaps.push(`${plural(unread.length, "file")} beyond the size that is compared`);
  if (!isSettled) gaps.push("some uses, because the change reaches more code than one call reads");
  else note(cut, (some) => `some uses of ${some}, which are too many`);

  const partial = code.files.flatMap(({ after }) => (after?.stored.partial ? [after.path] : []));
  note(partial, (some) => `what a syntax error hides in ${some}`);
  const unparsed = code.comparison.files.filter(({ before, after }) => {
    const edited = code.fileThatWas(before?.path ?? "");
    return (
      before?.kind === "code" && (after?.parse_status === "skipped" || (edited !== undefined && !edited.before?.family))
    );
  });
  note(
    unparsed.map(({ path }) => path),
    (some) => `the users of ${some}, which no parser reads`,
  );

  const remote = groupBy(
    findings.filter(({ certainty }) => certainty === "remote"),
    ({ name }) => name,
  );
  note(
    [...remote].map(([name, uses]) => `\`${name}\` (${plural(uses.length, "line")})`),
    (some) => `${some} on values of unknown type, which kairos_references lists`,
  );
  note(
    possibleOverrides.map(({ label }) => `\`${label}\``),
    (some) => `whether a base or interface from outside the project needs ${some}`,
  );
  const retyped = code.fates.filter(({ before, change }) => isFunction(before) && changesSignature(change));
  note(
    retyped.map(({ after, before }) => `\`${(after ?? before).label}\``),
    (some) => `the types that are passed to and returned by ${some}`,
  );
  const others = code.fates.filter(({ before, change }) => !isFunction(before) && changesSignature(change));
  note(
    others.map(({ after, before }) => `\`${(after ?? before).label}\``),
    (some) => `the types where ${some} is used, whose declaration has changed`,
  );
  return gaps;
}
