import type { ServedFolder } from "../../model/services.ts";
import { fileHashes } from "../../tools/upload/hashes.ts";
import type { Session } from "../session.ts";

/** Lets a server answer from a session's folder as it is now. */
export async function serveFolder(served: Session): Promise<ServedFolder> {
  const { project } = await served.workspace();
  return {
    project,
    async sync(ref) {
      const { checkout } = await served.workspace();
      if (ref !== undefined && ref !== checkout.branch) return undefined;
      // Any read brings the index up to date. This is the smallest.
      const { warnings } = await served.call(fileHashes, { project, ref, limit: 1 });
      return { checkout, warnings: (warnings as string[] | undefined) ?? [] };
    },
  };
}
