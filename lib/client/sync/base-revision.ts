/** Lets `base` be any git revision, by indexing its commit under a personal ref that is kept for that. */
import { askGit } from "../../indexing/upload/git.ts";
import { mergeBase } from "../../indexing/upload/history.ts";
import type { Send } from "../../indexing/upload/send.ts";
import { takeSurvey } from "../../indexing/upload/survey.ts";
import { upload } from "../../indexing/upload/upload.ts";
import { MEMBERS } from "../../model/access.ts";
import { type Envelope, HiveError } from "../../model/errors.ts";
import { COMPARED_BRANCH } from "../../model/names.ts";
import { whoami } from "../../tools/admin/whoami.ts";
import type { ShownBase } from "../../tools/changes/base.ts";
import { personalRef } from "../../tools/scope.ts";
import type { Workspace } from "../workspace.ts";

/** Another call from this checkout may put another commit under the ref in between. */
const MAX_ATTEMPTS = 3;

type Reply = Envelope<object>;

export interface Comparing {
  workspace: Workspace;
  send: Send;
  /** Makes the call with this as its `base`. */
  answer(base: string): Promise<Reply>;
  /** Why nothing may be indexed, if that is so. */
  turnedOff?: string;
}

const baseOf = (reply: Reply): ShownBase | undefined =>
  reply.status === "ok" ? (reply as { base?: ShownBase }).base : undefined;

/** A ref of that name wins, unless git has the branch further on. The team's copy may be newer than this clone's. */
async function isAnswered(root: string, reply: Reply, revision: string, commit: string): Promise<boolean> {
  if (reply.status === "error") return reply.code !== "not_found";
  const indexed = baseOf(reply)?.commit;
  if (revision === "HEAD") return false;
  return !indexed || indexed === commit || (await mergeBase(root, commit, [indexed])) !== indexed;
}

async function indexCommit({ workspace, send }: Comparing, commit: string): Promise<string> {
  const caller = await send(whoami, {});
  if (!MEMBERS.includes(caller.role)) {
    throw new HiveError(
      "forbidden",
      "That revision is not indexed, and this token may not index it. Name a ref as `base`.",
    );
  }
  const ref = personalRef(caller, { ...workspace.checkout, branch: COMPARED_BRANCH });
  const survey = await takeSurvey(workspace);
  // An old commit may have few of today's files, or none.
  await upload(
    { tree: workspace, survey, commit, plan: { ref, sync: true, force: true }, isNewRef: true, patches: true },
    send,
  );
  return ref;
}

export async function answerAgainst(revision: string, comparing: Comparing): Promise<Reply> {
  const { workspace, answer, turnedOff } = comparing;
  const asCommit = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const [first, commit] = await Promise.all([answer(revision), askGit(workspace.root, ...asCommit)]);
  if (!commit || (await isAnswered(workspace.root, first, revision, commit))) return first;
  if (turnedOff) {
    if (first.status === "ok") return first;
    throw new HiveError(
      "not_found",
      `"${revision}" is not indexed, and sync is off (${turnedOff}). Name a ref as \`base\`.`,
    );
  }
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const reply = await answer(await indexCommit(comparing, commit));
    const base = baseOf(reply);
    if (!base) return reply;
    if (base.commit === commit) return { ...reply, base: { ...base, ref: revision } } as Reply;
  }
  throw new HiveError("conflict", "Other calls from this checkout keep comparing with other revisions. Try again.");
}
