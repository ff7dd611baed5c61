/** What a ref is compared with. */

import * as z from "zod";
import type { Ref } from "../../model/catalog.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { View } from "../../model/view.ts";
import type { Context } from "../context.ts";
import { chooseRef, wantedBy } from "../scope.ts";

export const baseArgument = z
  .string()
  .trim()
  .min(1)
  .max(LIMITS.pathChars)
  .optional()
  .describe("A ref or, locally, a git revision; by default where this ref left the default ref");

export interface ShownBase {
  /** Absent where the base is the point at which the ref left the default ref. */
  ref?: string;
  commit: string | null;
  /** False for a stand-in for that point. */
  exact: boolean;
}

export interface Base {
  view: View;
  shown: ShownBase;
}

const asBase = (ref: Ref, exact: boolean): Base => ({
  view: ref,
  shown: { ref: ref.name, commit: ref.source.commit ?? null, exact },
});

async function namedBase(context: Context, name: string): Promise<Base> {
  const { services, project, caller, now } = context;
  const scope = { ...context.scope, project: project.id, ref: name };
  const found = chooseRef(scope, project, await services.catalog.lookup(wantedBy(scope, undefined, now)), caller);
  if (found) return asBase(found, true);
  throw new HiveError(
    "not_found",
    `The project "${project.id}" has no ref "${name}" to compare with. kairos_status lists its refs. ` +
      "A git revision serves too, but only beside a checkout that has it.",
  );
}

/** Warns when the point at which the ref left the default ref is not known, and says what stands in for it. */
export async function baseOf(context: Context, ref: Ref, name?: string): Promise<Base> {
  if (name) return namedBase(context, name);
  const { fork } = ref;
  const { default_ref } = context.project;
  const mayInclude = "so some of these changes may be that ref's own";
  if (fork) {
    const { commit, exact } = fork;
    const standIn = `"${default_ref}" as it was indexed${commit ? ` at ${commit.slice(0, 8)}` : " earlier"}`;
    if (!exact)
      context.warn(
        `Where this ref left "${default_ref}" is not indexed. It is compared with ${standIn}, ${mayInclude}.`,
      );
    return { view: fork, shown: { commit, exact } };
  }
  if (ref.name === default_ref || !default_ref) {
    context.warn(
      "No commit of this ref is indexed apart from it, so it is compared with itself. Pass `ref` or `base`.",
    );
    return asBase(ref, false);
  }
  context.warn(
    `Where this ref left "${default_ref}" is unknown. It is compared with that ref as it is now, ${mayInclude}.`,
  );
  const { view, shown } = await namedBase(context, default_ref);
  return { view, shown: { ...shown, exact: false } };
}
