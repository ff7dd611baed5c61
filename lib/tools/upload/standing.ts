import { ROLES, type Role } from "../../model/access.ts";
import type { Ref } from "../../model/catalog.ts";
import type { Context } from "../context.ts";
import { refsOfCheckout } from "../scope.ts";
import { defineTool } from "../tool.ts";

/** As much of a ref as tells whether it needs an upload. CI may know this much. */
type RefState = Pick<Ref, "snapshot"> & Pick<Ref["source"], "commit" | "digest" | "folder_key">;

/** What a client must know to choose the refs that it writes. */
export interface Standing {
  role: Role;
  /** Only a write brings back a project that was `deleted`. */
  existence: "exists" | "new" | "deleted";
  default_ref: string | null;
  default?: RefState;
  /** The ref of the checkout's branch. */
  branch?: RefState;
  /** The names of the checkout's personal refs. */
  personal: string[];
}

export async function standingOf(context: Context): Promise<Standing> {
  const { caller, catalog, chosen, scope, services } = context;
  const { role } = caller;
  const project = chosen?.record;
  if (!project) {
    const existence = (await services.projects.wasDeleted(context.projectId)) ? "deleted" : "new";
    return { role, existence, default_ref: null, personal: [] };
  }
  const stateOf = (wanted?: string | null): RefState | undefined => {
    const ref = catalog.refs.find((each) => each.project === project.key && each.name === wanted);
    if (!ref) return undefined;
    const { commit, digest, folder_key } = ref.source;
    return { snapshot: ref.snapshot, commit, digest, folder_key };
  };
  return {
    role,
    existence: "exists",
    default_ref: project.default_ref,
    default: stateOf(project.default_ref),
    branch: stateOf(scope.checkout?.branch),
    personal: refsOfCheckout(scope, project, catalog, caller).map(({ name }) => name),
  };
}

export const uploadStanding = defineTool({
  name: "kairos_upload_standing",
  description: "Say which refs a checkout has, and at which commits, so that an ingest can choose those to write.",
  roles: ROLES,
  effect: "read",
  scope: "project",
  idempotent: true,
  input: {},
  run: (_args, context) => standingOf(context),
  render: ({ default_ref, personal }) => [`Default ref: ${default_ref ?? "none"}`, ...personal].join("\n"),
});
