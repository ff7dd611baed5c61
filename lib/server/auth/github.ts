import * as z from "zod";
import type { Caller, Job } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { branchOf } from "../../model/names.ts";
import type { Environment, Services } from "../../model/services.ts";
import { publicOrigin, verifyJwt } from "./jwt.ts";

/** GitHub Enterprise Server has an issuer of its own. */
export function githubIssuer(env: Environment): string {
  return env.KAIROS_GITHUB_ISSUER?.trim() || "https://token.actions.githubusercontent.com";
}

const claimsSchema = z.object({
  repository_id: z.string(),
  run_id: z.coerce.number().int().min(0),
  event_name: z.string(),
  ref: z.string().default(""),
});

/**
 * The ref alone proves nothing: `pull_request_target`, `workflow_run`, `issue_comment` and the close of a merged pull
 * request all carry the default branch's, and may run a stranger's code. So an event that is not named gets nothing.
 */
function rightsOf(event: string, ref: string): Pick<Job, "writes" | "drops" | "merged" | "tracks"> {
  const pullRequest = /^refs\/pull\/(\d+)\/merge$/.exec(ref)?.[1];
  switch (event) {
    case "push":
    case "schedule":
    case "workflow_dispatch":
      return { writes: branchOf(ref) };
    case "pull_request":
      // Once it is merged, its token no longer says which pull request it was.
      return pullRequest ? { writes: `pr/${pullRequest}` } : { drops: "pull_requests", merged: branchOf(ref) };
    case "pull_request_target":
      return { drops: "pull_requests" };
    case "delete":
      return { drops: "branches" };
    case "issues":
      return { tracks: true };
    default:
      return {};
  }
}

/** The job that a GitHub OIDC token was made for. It may use the projects that are linked to its repository. */
export async function githubJob(
  jwt: string,
  claims: Record<string, unknown>,
  { projects, clock }: Services,
  env: Environment,
): Promise<Caller> {
  const audience = publicOrigin(env);
  const { data } = claimsSchema.safeParse(claims);
  if (!data) throw new HiveError("unauthorized", "That token lacks the claims of a GitHub Actions job.");
  const { repository_id, run_id, event_name, ref } = data;
  const [links] = await Promise.all([
    projects.links(repository_id),
    verifyJwt(jwt, githubIssuer(env), audience, clock()),
  ]);
  if (links.length === 0) {
    const advice = `An admin links it with \`kairos project link PROJECT ${repository_id}\`.`;
    throw new HiveError("forbidden", `This repository is linked to no project. ${advice}`);
  }
  return {
    // An upload belongs to its caller's name, so no other run can add to this one's.
    name: `github:${run_id}`,
    role: "ci",
    projects: links.map((link) => link.project),
    job: { ...rightsOf(event_name, ref), pushed: event_name === "push", sequence: run_id },
  };
}
