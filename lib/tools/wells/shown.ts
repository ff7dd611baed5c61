import { oneLine, plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import type { Well, WellMember } from "../../model/wells.ts";
import type { Context } from "../context.ts";
import { fit } from "../paging.ts";
import { noSuchWell } from "./applied.ts";

export interface ShownWell {
  name: string;
  purpose: string;
  created_at: string;
  member_count: number;
  members: WellMember[];
}

/** `member_count` is right even where the reply has no room for all of `members`. */
export function shownWell({ name, purpose, created_at, members }: Well, budget: number): ShownWell {
  return { name, purpose, created_at: iso(created_at), member_count: members.length, members: fit(members, budget) };
}

export function renderWell({ name, purpose, member_count }: Omit<ShownWell, "members">): string {
  return oneLine(
    `${name} (${member_count === 0 ? "empty" : plural(member_count, "member")})${purpose && `: ${purpose}`}`,
  );
}

export async function findWell(name: string, context: Context): Promise<Well> {
  const well = (await context.services.wells.list(context.project.key)).find((candidate) => candidate.name === name);
  if (!well) throw noSuchWell(name);
  return well;
}
