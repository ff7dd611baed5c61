import * as z from "zod";
import { parsePortable } from "../board/portable.ts";
import { upgradeEntries } from "../board/upgrade.ts";
import { DURATIONS } from "../model/board.ts";
import { HiveError, messageOf } from "../model/errors.ts";
import { projectIdSchema, refNameSchema } from "../model/names.ts";
import { clip } from "../model/text.ts";
import { memberAdd } from "../tools/admin/members.ts";
import { projectLink } from "../tools/admin/projects.ts";
import { portableWellSchema } from "../tools/admin/wells-transfer.ts";

/** The file that `kairos export` writes. A change that an older release would misread needs a new version. */
export const WORKSPACE_FORMAT = { format: "kairos-hive-workspace", version: 1 } as const;

const { name, role, email, subject, project: projects } = memberAdd.input;

const fileSchema = z.object({
  members: z.array(
    z
      .object({ name, role, email, subject, projects })
      .refine((member) => !member.email !== !member.subject, "give either email or subject"),
  ),
  projects: z.array(
    z.object({
      id: projectIdSchema,
      default_ref: refNameSchema.optional(),
      repository_id: projectLink.input.repository_id.optional(),
      task_duration: z.enum(DURATIONS).optional(),
      wells: z.array(portableWellSchema),
      entries: z.array(z.unknown()).transform(upgradeEntries),
    }),
  ),
});
export type WorkspaceFile = z.output<typeof fileSchema>;

function refusal(problem: string): HiveError {
  return new HiveError("invalid", `${clip(problem, 600)} Nothing was imported.`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refusal(`The file is not JSON, or is cut short (${messageOf(error)}).`);
  }
}

/** Checks a whole file before any of it is sent, so that a fault on its last line imports nothing. */
export function readWorkspaceFile(text: string): WorkspaceFile {
  const json = parseJson(text);
  const header = z.object({ format: z.literal(WORKSPACE_FORMAT.format), version: z.int() }).safeParse(json).data;
  if (!header) throw refusal("This is not a file from `kairos export`. For a list of tasks, use `kairos task import`.");
  if (header.version !== WORKSPACE_FORMAT.version) {
    const known = WORKSPACE_FORMAT.version;
    throw refusal(`The file's format is version ${header.version}, and this release reads ${known}. Upgrade it.`);
  }
  const { data, error } = fileSchema.safeParse(json);
  if (!data) throw refusal(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`).join(" "));
  for (const { id, entries } of data.projects) {
    for (const [index, entry] of entries.entries()) parsePortable(entry, `Entry ${index + 1} of ${id}`);
  }
  return data;
}
