import type { Caller } from "../../model/access.ts";
import { isBranchRef, isPersonalRef, isPullRequestRef } from "../../model/names.ts";

/** For a caller whose role may upload at all. */
export function mayWriteRef(caller: Caller, ref: string): boolean {
  if (caller.job) return ref === caller.job.writes;
  if (isPersonalRef(ref)) return caller.role !== "ci" && ref.startsWith(`~${caller.name}/`);
  return caller.role !== "member";
}

export function mayDropRef(caller: Caller, ref: string): boolean {
  if (caller.role === "admin" || mayWriteRef(caller, ref)) return true;
  const drops = caller.job?.drops;
  return (drops === "pull_requests" && isPullRequestRef(ref)) || (drops === "branches" && isBranchRef(ref));
}
