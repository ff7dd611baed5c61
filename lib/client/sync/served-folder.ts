import { FIRST_ADMIN } from "../../model/access.ts";
import type { ServedFolder } from "../../model/services.ts";
import { fileHashes } from "../../tools/upload/hashes.ts";
import type { Session } from "../session.ts";

/** Lets a server answer from a session's folder as it is now. */
export async function serveFolder(served: Session, agent?: string): Promise<ServedFolder> {
  const { project } = await served.workspace();
  return {
    project,
    agent,
    async sync() {
      const { checkout } = await served.workspace();
      // Any read brings the index up to date. This is the smallest.
      const { warnings } = await served.call(fileHashes, { project, limit: 1 });
      return { checkout: { ...checkout, owner: FIRST_ADMIN.name }, warnings: (warnings as string[] | undefined) ?? [] };
    },
  };
}
