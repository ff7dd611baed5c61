import { commitAll, folderWith, git, repositoryWith, writeFiles } from "../support/files.ts";
import { openHive } from "../support/hive.ts";

/** A workspace with `main` indexed, in which each member works in a clone of their own. */
export async function teamWith(files) {
  const hive = await openHive();
  const root = repositoryWith(files);
  await hive.ingest(root);

  async function member(name, edits = {}) {
    const caller = { name, role: "member" };
    const clone = folderWith();
    git(clone, "clone", "-q", root, ".");
    git(clone, "remote", "set-url", "origin", "https://github.com/acme/shop.git");
    const self = {
      clone,
      caller,
      ref: "",
      async edit(changed) {
        writeFiles(clone, changed);
        self.ref = (await hive.ingest(clone, { caller })).ref;
      },
      async commit(branch, changed) {
        git(clone, "checkout", "-q", "-B", branch);
        writeFiles(clone, changed);
        commitAll(clone);
        await self.edit({});
      },
      call: (tool, args = {}) => hive.as(caller)(tool, { ref: self.ref, ...args }),
      /** Each as `kind path name with writer`. */
      async collisions() {
        const { overlaps } = await self.call("kairos_changes");
        return overlaps.map(({ kind, source_path, qualified_name, ref, writer }) =>
          [kind, source_path, qualified_name, "with", ref === "main" ? ref : writer].filter(Boolean).join(" "),
        );
      },
    };
    await self.edit(edits);
    return self;
  }

  async function advanceMain(changed) {
    writeFiles(root, changed);
    commitAll(root);
    await hive.ingest(root);
  }

  return { hive, root, member, advanceMain };
}
