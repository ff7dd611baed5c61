import type { Envelope } from "../../model/errors.ts";
import type { LinesReply, Question } from "./on-disk.ts";

/** A cursor within one of the server's pages, which lines from disk have made too long for one reply. */
const WITHIN_PAGE = /^\+(\d{1,9}):(.*)$/s;

/** Makes a call whose ref is as the files are, and searches on disk what its reply says was not searched. */
export async function callBesideFiles(
  question: Omit<Question, "given">,
  call: (args: Question["args"]) => Promise<Envelope<object>>,
): Promise<Envelope<object>> {
  const [, given, cursor] = WITHIN_PAGE.exec(String(question.args.cursor)) ?? [];
  const args = given ? { ...question.args, cursor: cursor || undefined } : question.args;
  const reply = await call(args);
  if (reply.status !== "ok" || !("unsearched" in reply || (given && "complete" in reply))) return reply;
  const { completeOnDisk } = await import("./on-disk.ts");
  return completeOnDisk(reply as LinesReply, { ...question, args, given: Number(given ?? 0) });
}
