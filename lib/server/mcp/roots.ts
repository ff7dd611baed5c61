/** A plugin starts its server in the plugin's own folder, so the client is asked where the project is. */
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { SECOND } from "../../model/time.ts";

/** A client that offers roots and then does not answer delays one call by this much. */
const ANSWER_WITHIN = 3 * SECOND;

export interface RootsWanted {
  isWanted(): Promise<boolean>;
  /** Takes the roots' URLs. A client that has none to give, or fails, gives an empty list. */
  use(urls: string[]): Promise<void>;
  onChanged(): void;
}

/** Up to 2025 a server sends its own request. Since 2026 it answers a call with a question, which this gives. */
export async function askForRoots(
  server: Server,
  { mcpReq }: ServerContext,
  wanted: RootsWanted,
): Promise<InputRequiredResult | undefined> {
  const declared = (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
  if (!(declared ?? server.getClientCapabilities())?.roots || !(await wanted.isWanted())) return undefined;
  if (declared && !mcpReq.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  const answer = declared
    ? inputResponse(mcpReq.inputResponses, "roots")
    : await server.listRoots(undefined, { timeout: ANSWER_WITHIN }).catch(() => ({ roots: [] }));
  await wanted.use("roots" in answer ? answer.roots.map(({ uri }) => uri) : []);
  return undefined;
}
