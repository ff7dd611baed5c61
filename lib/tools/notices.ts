import { mayUseProject, READERS } from "../model/access.ts";
import { messageOf } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { type DeliveredNotice, onlyAgent } from "../model/notices.ts";
import { clip } from "../model/text.ts";
import type { Context } from "./context.ts";

/** The projects in which notices wait for this agent. The catalog has brought them. */
function projectsWithNotices({ catalog, caller, chosen, scope }: Context): string[] {
  const here = chosen?.id ?? scope.project;
  return (
    catalog.addressees
      .filter(({ token = caller.name }) => token.toLowerCase() === caller.name.toLowerCase())
      // A named agent is the same one in every project. An unnamed caller elsewhere is someone else.
      .filter(({ project, agent_id }) => (agent_id ? mayUseProject(caller, project) : project === here))
      .map(({ project }) => project)
  );
}

/**
 * The notices for a reply that has `room` characters left: those that were posted to the agent, and
 * the news that this call found. They count as heard from here on, and those that do not fit come
 * with the next reply. With none, this costs no round trip.
 */
export async function takeNotices(context: Context, room: () => number): Promise<DeliveredNotice[]> {
  const { services, agent, caller, connection, now } = context;
  if (connection.defaults?.quiet || !READERS.includes(caller.role)) return [];
  const fresh = context.news.map((news) => ({ project: context.projectId, to: onlyAgent(agent), news }));
  const projects = [...projectsWithNotices(context), ...fresh.map(({ project }) => project)];
  if (projects.length === 0) return [];

  // Beside its text, a notice has a path and a few names.
  const fitting = Math.floor(room() / (2 * LIMITS.noticeChars));
  const limit = Math.min(Math.max(1, fitting), LIMITS.noticesPerReply);
  try {
    const notices = await services.notices.take({ agent, projects }, fresh, limit, now);
    return notices.map((notice) => ({ ...notice, text: clip(notice.text, LIMITS.noticeChars) }));
  } catch (error) {
    // The call itself has succeeded, and what was posted still waits.
    services.log({ level: "error", event: "notices_failed", cause: messageOf(error) });
    return [];
  }
}
