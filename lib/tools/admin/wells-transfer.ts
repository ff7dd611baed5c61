import * as z from "zod";
import { MEMBERS, READERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { isSpanId } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { plural } from "../../model/text.ts";
import { iso } from "../../model/time.ts";
import { cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { wellNameArgument } from "../wells/applied.ts";
import { wellCreate } from "../wells/create.ts";

const memberSchema = z
  .strictObject({
    kind: z.enum(["span", "path", "glob"]),
    id: z
      .string()
      .max(LIMITS.pathChars)
      .regex(/^[^\0]*$/),
    label: z.string().optional(),
  })
  .refine(({ kind, id }) => kind !== "span" || isSpanId(id), "not a span's id");

/** A well as an export holds it. */
export const portableWellSchema = z.strictObject({
  name: wellNameArgument,
  purpose: wellCreate.input.purpose,
  created_at: z.iso.datetime({ offset: true }),
  members: z.array(memberSchema).max(LIMITS.wellMembers),
});

export const wellExport = defineTool({
  name: "kairos_well_export",
  description: "Read a project's wells without loss, a page at a time, as kairos_well_import takes them.",
  roles: READERS,
  effect: "read",
  scope: "project",
  input: { cursor: cursorArgument },

  async run({ cursor }, { services, project }) {
    const all = (await services.wells.list(project.key)).map(({ name, purpose, created_at, members }) => {
      return { name, purpose, created_at: iso(created_at), members };
    });
    // A program reads this and not an agent, so a page may be far larger than other replies.
    const [wells, rest] = page(all, cursor, LIMITS.requestBytes);
    return { wells, ...rest };
  },

  render: ({ wells }) => plural(wells.length, "well"),
});

export const wellImport = defineTool({
  name: "kairos_well_import",
  description: "Restore one well from kairos_well_export. Its code need not be indexed yet. An existing well stays.",
  roles: MEMBERS,
  effect: "write",
  scope: "project",
  bulk: true,
  input: { well: portableWellSchema },

  async run({ well }, context) {
    const restored = { ...well, project: context.project.key, created_at: Date.parse(well.created_at) };
    if (new Set(well.members.map(({ id }) => id)).size < well.members.length) {
      throw new HiveError("invalid", `The well "${well.name}" lists a member twice. Remove the copy.`);
    }
    const line = context.activity("well.created", well.name, "imported");
    return { name: well.name, created: await context.services.projects.restoreWell(restored, line) };
  },

  render: ({ name, created }) => (created ? `Restored the well ${name}.` : `The well ${name} exists already.`),
});
