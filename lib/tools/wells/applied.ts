import * as z from "zod";
import { HiveError } from "../../model/errors.ts";
import type { Well } from "../../model/wells.ts";
import type { Context } from "../context.ts";

const NAME_CHARS = 100;

export const wellArgument = z
  .string()
  .trim()
  .max(NAME_CHARS)
  .optional()
  .describe('By default the active one; "" for none');

export const wellNameArgument = z
  .string()
  .trim()
  .min(1)
  .max(NAME_CHARS)
  .refine((name) => !/\p{Cc}/u.test(name), "a well's name is one line of text");

export function noSuchWell(name: string): HiveError {
  return new HiveError("not_found", `There is no well "${name}". kairos_well_list names those that exist.`);
}

/** The well that holds a call: the one in its `well` argument, none if that is empty, else the agent's active one. */
export function appliedWell(name: string | undefined, context: Context): Well | undefined {
  if (name === "" || context.isAcrossProjects) return undefined;
  const { key } = context.project;
  const well =
    name === undefined ? context.activeWell : context.catalog.namedWells.find(({ project }) => project === key);
  if (name !== undefined && !well) throw noSuchWell(name);
  if (well?.members.length === 0)
    context.warn(`The well "${well.name}" is empty. Add to it with kairos_well_add_member.`);
  return well;
}
