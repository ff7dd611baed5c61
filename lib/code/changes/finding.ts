/** What is wrong with one use, and how sure that is. */
import type { DanglingReason } from "../../model/changes.ts";
import type { File, Node } from "../graph/nodes.ts";
import type { Fate } from "./edit.ts";

/** `remote` is a use of the same name, on a value of unknown type, in a file that shows no tie to the definition. */
export type Certainty = "sure" | "maybe" | "remote";

export interface Cause {
  reason: DanglingReason;
  /** What is wrong, in names alone. */
  detail: string;
  /** What the use meant. */
  definition?: Node;
}

export interface Problem extends Cause {
  certainty: Certainty;
}

export interface Finding extends Problem {
  name: string;
  file: File;
  line: number;
  /** The definition around the line. */
  user: Node;
}

export const NOT_DEFINED: Cause = { reason: "removed", detail: "is not defined" };

export const sureIf = (isSure: boolean, cause: Cause): Problem => ({ ...cause, certainty: isSure ? "sure" : "maybe" });
export const maybe = (cause: Cause): Problem => sureIf(false, cause);

/** Why what used a definition may no longer work. */
export function causeOf({ before: definition, after }: Fate): Cause {
  if (!after) return { reason: "removed", detail: "was removed", definition };
  if (after.name !== definition.name) return { reason: "renamed", detail: `is now \`${after.name}\``, definition };
  if (after.file.path !== definition.file.path)
    return { reason: "moved", detail: `is now in ${after.file.path}`, definition };
  return { reason: "signature", detail: "takes other arguments", definition };
}
