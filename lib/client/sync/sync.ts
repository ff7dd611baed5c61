import type { Envelope } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import { SCOPE_ARGUMENTS } from "../../tools/arguments.ts";
import { type Behind, mayMentionCode, readsCode } from "../../tools/freshness.ts";
import { folderKey } from "../../tools/scope.ts";
import type { Tool } from "../../tools/tool.ts";
import { SETTINGS_FILE } from "../settings.ts";
import { isHomeOrAbove, type Workspace } from "../workspace.ts";
import { behindOf, Follower, type Read, withWarnings } from "./follower.ts";

/** Each checkout that is followed holds watches. An agent seldom moves between more than a few. */
const MAX_FOLLOWED = 8;

export interface SyncOptions {
  /** Whether to watch the files between reads. A command that reads once has no use for that. */
  watches?: boolean;
  /** Whether a read indexes a repository that was never ingested, as `kairos mcp` does. */
  indexesOnFirstRead?: boolean;
}

/** A call, and the index that it goes to. */
export interface Call extends Pick<Read, "workspace" | "call" | "send" | "isShared" | "onSynced" | "onProgress"> {
  tool: Tool;
  args: Record<string, unknown>;
  /** Makes the call with some other arguments. */
  callWith(other: object, digest?: string): Promise<Envelope<object>>;
  /** The workspace whose settings and data are in use. */
  stores: Workspace;
  /** Whether the index is on another machine. */
  isRemote: boolean;
}

function isCheckout({ marked, repository }: Workspace): boolean {
  return marked || repository !== undefined;
}

function turnedOffBy(env: Environment, { sync }: Workspace): string | undefined {
  if (/^(0|false|off|no)$/i.test(env.KAIROS_SYNC?.trim() ?? "")) return "KAIROS_SYNC=0";
  return sync ? undefined : `sync = false in ${SETTINGS_FILE}`;
}

/**
 * Whether a call is about the checkout's own project and branch. A read of any other syncs nothing.
 */
function isAboutCheckout({ args, workspace: { project, checkout } }: Call): boolean {
  const named = SCOPE_ARGUMENTS.project.safeParse(args.project || project).data;
  const ref = String(args.ref ?? "").trim();
  return (
    named === project && (["", checkout.branch].includes(ref) || ref.endsWith(`/${checkout.name}/${checkout.branch}`))
  );
}

/**
 * Even listing a home folder may take minutes, so the index is asked first, with a digest that no
 * ref has. Gives nothing when someone has ingested the whole folder, which is then followed like
 * any other.
 */
async function answerInHome(
  { call, workspace, isRemote }: Call,
  warns: boolean,
): Promise<Envelope<object> | undefined> {
  const reply = await call("0");
  const behind = behindOf(reply);
  if (!behind) return reply;
  const source = behind.ref?.source;
  if (source?.folder_key === folderKey(workspace.root) && !source.covers) return undefined;
  const warning = `${workspace.root} is a home folder or above one, so only \`kairos ingest\` indexes it.`;
  return withWarnings(await call(), warns && !isRemote ? [warning] : []);
}

/**
 * Decides which of a session's calls follow the files on disk, and keeps a follower for each
 * checkout.
 */
export class Sync {
  readonly #followers = new Map<string, Follower>();

  constructor(
    private readonly env: Environment,
    private readonly options: SyncOptions,
  ) {}

  /** Whether a read may be the first to index a folder. */
  mayIndex(workspace: Workspace): boolean {
    const isWanted = this.options.indexesOnFirstRead && !turnedOffBy(this.env, workspace);
    return Boolean(isWanted) && isCheckout(workspace) && !isHomeOrAbove(workspace.root, this.env);
  }

  /** The checkouts that reads have been about. */
  get roots(): string[] {
    return [...this.#followers.keys()];
  }

  /** As `Follower.unsent`, and undefined for a folder that is not synced. */
  async unsent(workspace: Workspace, stores: Workspace, isShared: boolean): Promise<string | undefined> {
    const isOff = turnedOffBy(this.env, workspace) ?? turnedOffBy(this.env, stores);
    const isFollowed = isCheckout(workspace) && !isOff && !isHomeOrAbove(workspace.root, this.env);
    return isFollowed ? this.#followerOf(workspace).unsent(workspace, isShared) : undefined;
  }

  async answer(call: Call): Promise<Envelope<object>> {
    const { args, workspace, send } = call;
    const revision = call.tool.name === "kairos_changes" && typeof args.base === "string" ? args.base.trim() : "";
    const isOwnProject = isAboutCheckout({ ...call, args: { project: args.project } });
    if (!revision || !workspace.repository || !isOwnProject) return this.#answerFresh(call);
    const { answerAgainst } = await import("./base-revision.ts");
    return answerAgainst(revision, {
      ...{ workspace, send },
      turnedOff: turnedOffBy(this.env, workspace) ?? turnedOffBy(this.env, call.stores),
      answer: (base) => this.#answerFresh({ ...call, call: (digest) => call.callWith({ base }, digest) }),
    });
  }

  async #answerFresh(call: Call): Promise<Envelope<object>> {
    const { tool, args, workspace } = call;
    const isAboutCode = readsCode(tool, args);
    if (!(isAboutCode || mayMentionCode(tool)) || !isCheckout(workspace) || !isAboutCheckout(call)) return call.call();
    if (isHomeOrAbove(workspace.root, this.env)) {
      const reply = await answerInHome(call, isAboutCode);
      if (reply) return reply;
    }

    const reply = await this.#followerOf(workspace).answer({
      ...call,
      namesRef: Boolean(args.ref),
      turnedOff: turnedOffBy(this.env, workspace) ?? turnedOffBy(this.env, call.stores),
      warns: isAboutCode,
      mayStart: (behind) => isAboutCode && this.#mayStart(call, behind),
    });
    if (!workspace.nested || !isAboutCode) return reply;
    const advice = "Run `kairos ingest` in it to make it a project of its own.";
    return withWarnings(reply, [
      `${workspace.nested} is another repository, and this answer is not from it. ${advice}`,
    ]);
  }

  #mayStart({ workspace, isShared, isRemote }: Call, { existence, default_ref }: Behind): boolean {
    // It was indexed once, and has lost its files to damage.
    if (!isShared && default_ref !== null) return true;
    if (existence === "deleted" || !this.mayIndex(workspace)) return false;
    // A server in the environment is no leave to send it every repository that an agent opens.
    return existence === "exists" || !isRemote || workspace.marked;
  }

  #followerOf(workspace: Workspace): Follower {
    const follower = this.#followers.get(workspace.root) ?? new Follower(workspace, this.options.watches ?? true);
    this.#followers.delete(workspace.root);
    this.#followers.set(workspace.root, follower);
    for (const [root, leastRecent] of [...this.#followers].slice(0, -MAX_FOLLOWED)) {
      leastRecent.close();
      this.#followers.delete(root);
    }
    return follower;
  }
}
