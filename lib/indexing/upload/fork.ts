import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Source } from "../../model/catalog.ts";
import { isPersonalRef } from "../../model/names.ts";
import { isSelected, type Selection } from "../../model/paths.ts";
import type { ResultOf } from "../../tools/tool.ts";
import { uploadBegin } from "../../tools/upload/begin.ts";
import { uploadPublish } from "../../tools/upload/publish.ts";
import type { Delivery } from "./delivery.ts";
import { askGit, changedBetween, entriesOf, git } from "./git.ts";
import { type Manifest, WHOLE_PROJECT } from "./manifest.ts";
import { listedName, scanner } from "./scan.ts";
import type { Survey } from "./survey.ts";
import { TEXT_VERSION } from "./versions.ts";
import { collapseInstalled, listable, type Tree } from "./walk.ts";

type Begun = ResultOf<typeof uploadBegin>;

/** A default ref with one of these names is taken at its word. */
const USUAL_TRUNKS = ["main", "master", "develop", "trunk"];

/**
 * In a database of one's own, the default ref is merely the branch that was indexed first. Git
 * knows better.
 */
async function trunkOfRepository(root: string, defaultRef: string): Promise<string> {
  if (USUAL_TRUNKS.includes(defaultRef)) return defaultRef;
  const remoteHead = await askGit(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD");
  if (remoteHead) return remoteHead.replace(/^origin\//, "");
  const usual = await askGit(root, "branch", "--format=%(refname:lstrip=2)", "--list", "main", "master");
  return usual?.split("\n")[0] || defaultRef;
}

/**
 * The commit at which an upload's ref left the default branch: the latest merge base with any copy
 * of that branch. On the default ref it is the upload's own commit. Undefined when git cannot tell,
 * as in a shallow clone.
 */
export async function forkCommit(
  root: string,
  commit: string,
  begun: Begun,
  isOwnDatabase: boolean,
): Promise<string | undefined> {
  const defaultRef = begun.default.ref ?? "main";
  const trunk = isOwnDatabase ? await trunkOfRepository(root, defaultRef) : defaultRef;
  if (begun.ref === trunk) return commit;
  // On one's own copy of the default branch, commits that are not pushed are changes too.
  const isCopyOfTrunk = isPersonalRef(begun.ref) && begun.ref.split("/").slice(2).join("/") === trunk;
  const patterns = [`refs/remotes/*/${trunk}`, ...(isCopyOfTrunk ? [] : [`refs/heads/${trunk}`])];
  const tips = (await askGit(root, "for-each-ref", "--format=%(objectname)", ...patterns)) || begun.default.commit;
  const base = tips && (await askGit(root, "merge-base", commit, ...tips.split("\n")));
  return base || (isCopyOfTrunk && !tips ? commit : undefined);
}

/**
 * Writes some of a commit's files below `scratch`, as a checkout would, and gives the project's
 * root there. It uses an index of its own, so the repository stays as it is.
 */
async function checkOut(tree: Tree, commit: string, names: Set<string>, scratch: string): Promise<[string, string[]]> {
  const place = { cwd: tree.root, env: { GIT_INDEX_FILE: join(scratch, "index"), GIT_LFS_SKIP_SMUDGE: "1" } };
  const settings = ["core.sparseCheckout=false", "core.splitIndex=false"].flatMap((setting) => ["-c", setting]);
  await git(place, ...settings, "read-tree", commit);
  const all = entriesOf(await git(place, ...settings, "ls-files", "-z"));
  const paths = all.filter((path) => names.has(listedName(collapseInstalled(path))));
  const root = join(scratch, "files", tree.repository?.prefix ?? "");
  mkdirSync(root, { recursive: true });
  const input = paths.filter((path) => !path.includes("\ufffd")).join("\0");
  await git({ ...place, input }, ...settings, "checkout-index", `--prefix=${scratch}/files/`, "-z", "--stdin");
  return [realpathSync.native(root), paths];
}

/** A published upload, and what it was made from. */
interface Published {
  begun: Begun;
  survey: Survey;
  source: Source;
}

/**
 * Uploads the files of the commit at which a ref forked, as a patch on the ref: only what the ref
 * has changed.
 */
export async function uploadFork(tree: Tree, published: Published, commit: string, delivery: Delivery): Promise<void> {
  const { send } = delivery;
  const { begun, survey, source } = published;
  const committed = await changedBetween(tree.root, commit, survey.commit ?? commit);
  if (!committed) throw new Error(`Git cannot compare ${commit} with the checkout.`);
  const parts: Selection[] = source.covers ?? [WHOLE_PROJECT];
  const names = new Set(
    [...listable(tree, committed).map(listedName), ...survey.uncommitted.keys()].filter((path) =>
      parts.some((part) => isSelected(path, part)),
    ),
  );
  for (const path of survey.tracked?.absent ?? []) names.delete(path);

  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "kairos-fork-")));
  try {
    const [root, paths] = await checkOut(tree, commit, names, scratch);
    const manifest: Manifest = { files: new Map([...names].map((name) => [name, null])), isPatch: true, kept: [] };
    const scan = scanner(root);
    for (const path of listable(tree, paths)) manifest.files.set(listedName(path), scan(path) ?? null);
    const { upload_id } = await send(uploadBegin, {
      ref: begun.ref,
      fork_of: begun.upload_id,
      parser_version: TEXT_VERSION,
      source: { ...source, commit, uncommitted: [], digest: undefined },
    });
    await delivery.deliver(upload_id, root, manifest, new Map());
    await send(uploadPublish, { upload_id });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
