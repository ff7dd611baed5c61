import { isDirty, type Ref } from "../model/catalog.ts";
import { iso } from "../model/time.ts";
import type { Context } from "./context.ts";

export interface ListedRef {
  name: string;
  commit: string | null;
  dirty?: boolean;
  /** Set when its text is not the caller's to read. */
  private?: boolean;
  indexed_at: string;
}

export function listedRef(ref: Ref, context: Context): ListedRef {
  return {
    name: ref.name,
    commit: ref.source.commit ?? null,
    ...(isDirty(ref.source) && { dirty: true }),
    ...(!context.mayReadText(ref) && { private: true }),
    indexed_at: iso(ref.indexed_at),
  };
}
