import type { Send } from "../../indexing/upload/send.ts";
import { HiveError, messageOf } from "../../model/errors.ts";
import { oneLine, plural } from "../../model/text.ts";
import { VERSION } from "../../model/version.ts";
import { requireCurrentSchema, SCHEMA_VERSION } from "../../stores/libsql/schema.ts";
import { renderGrant } from "../../tools/admin/accounts.ts";
import { checkStores } from "../../tools/admin/check-stores.ts";
import { whoami } from "../../tools/admin/whoami.ts";
import { status } from "../../tools/code/status.ts";
import { renderReading } from "../../tools/render.ts";
import { defineLocalTool } from "../local-tool.ts";
import type { Session } from "../session.ts";
import type { Workspace } from "../workspace.ts";

/** What one check found. Unless it is `ok`, the detail names the fix. */
interface Check {
  name: "configuration" | "server" | "credentials" | "schema" | "fts5" | "storage" | "board" | "index";
  result: "ok" | "warning" | "failed";
  detail: string;
}

const NO_FTS5 = "The database has no FTS5. Use a libSQL database; Turso's newer engine lacks it.";

function check(name: Check["name"], result: Check["result"], detail: string): Check {
  return { name, result, detail };
}

function* configuration(session: Session, workspace: Workspace): Generator<Check> {
  const { env } = session;
  const server = session.server(workspace);
  if (!session.isSetUp(workspace)) {
    throw new HiveError("not_found", "This is no workspace. Run `kairos init` or `kairos ingest`, or set KAIROS_URL.");
  }
  const place = server?.url ?? (env.LIBSQL_URL ? "the database at LIBSQL_URL" : "the embedded database");
  yield check("configuration", "ok", `The project ${workspace.project}, on ${place}.`);
  const warnings = [
    server && /^http:\/\/(?!localhost\b|127\.|\[::1\])/.test(server.url) && "Tokens travel unencrypted. Use https.",
    server && env.LIBSQL_URL && "LIBSQL_URL is unused while there is a server. Unset one of them.",
    !server && env.KAIROS_TOKEN && "KAIROS_TOKEN is unused. Set KAIROS_URL too.",
    !server && env.CHROMA_API_KEY && !env.CHROMA_URL && "CHROMA_API_KEY is unused. Set CHROMA_URL too.",
  ];
  for (const warning of warnings) if (warning) yield check("configuration", "warning", warning);
}

async function freshness(workspace: Workspace, send: Send, isOwnDatabase: boolean): Promise<Check> {
  const found = await send(status, {}).catch((error: unknown) => {
    if (error instanceof HiveError && error.code === "not_found") return undefined;
    throw error;
  });
  if (!found?.ref)
    return check("index", "warning", `${workspace.project} is not indexed. Run \`kairos ingest\` in it.`);
  const { preview } = await import("../../indexing/upload/preview.ts");
  const { ref } = found;
  const changes = await preview(workspace, { ref, subtree: "", recursive: true, force: false, isOwnDatabase }, send);
  const { retried, outdated } = changes;
  const differing = changes.new + changes.changed + changes.removed - outdated;
  const indexed = renderReading({ ...found, ref });
  const warn = (problem: string): Check => check("index", "warning", `${indexed} ${problem}. Run \`kairos ingest\`.`);
  if (retried.length > 0) {
    return warn(`has ${plural(retried.length, "file")} that could not be parsed last time, such as ${retried[0]}`);
  }
  if (differing > 0) {
    const advice = "The next read syncs that, unless sync is off. Then run `kairos ingest`.";
    return check("index", "warning", `${indexed} differs from here in ${plural(differing, "file")}. ${advice}`);
  }
  if (outdated > 0) return warn(`has ${plural(outdated, "file")} that another version of the parser read`);
  return check("index", "ok", `${indexed} matches the files here.`);
}

/** A server tells a bad token, a bad schema and its own absence apart by the error that it gives. */
function culprit(error: unknown, otherwise: Check["name"]): Check["name"] {
  if (error instanceof HiveError && ["unauthorized", "forbidden"].includes(error.code)) return "credentials";
  return /database's schema/.test(messageOf(error)) ? "schema" : otherwise;
}

/** Each check needs the ones before it, so the first that throws is the last. */
async function* examine(session: Session, project?: string): AsyncGenerator<Check> {
  let current: Check["name"] = "configuration";
  try {
    const found = await session.workspace();
    const workspace = { ...found, project: project ?? found.project };
    yield* configuration(session, workspace);
    const send = session.sender(workspace);

    if (session.server(workspace)) {
      current = "server";
      const caller = await send(whoami, {});
      yield caller.version === VERSION
        ? check("server", "ok", `It runs version ${VERSION}.`)
        : check("server", "warning", `It runs version ${caller.version}, and this is ${VERSION}. Upgrade the older.`);
      yield check("credentials", "ok", `${caller.name}, ${renderGrant(caller)}.`);
      if (caller.role === "ci") return;
    } else {
      current = "schema";
      // Without FTS5 the advice to migrate would only lead to another error.
      const { projects } = await session.services(workspace);
      if (!(await projects.hasFullText())) yield check("fts5", "failed", NO_FTS5);
      await requireCurrentSchema(await session.database(workspace));
    }
    yield check("schema", "ok", session.server(workspace) ? "It is the server's own." : `Version ${SCHEMA_VERSION}.`);

    current = "board";
    const { fts5, board, damage } = await send(checkStores, {});
    yield check("fts5", fts5 ? "ok" : "failed", fts5 ? "The database has it." : NO_FTS5);
    if (damage) yield check("storage", "failed", damage);
    const home = board.home === "chroma" ? "Chroma" : "libSQL";
    yield board.problem
      ? check("board", "failed", `${board.problem} If this lasts, check the CHROMA_ variables.`)
      : check("board", "ok", `Tasks and memory are in ${home}.`);

    current = "index";
    // Any other folder would only be compared with a project that it is not.
    if (workspace.marked || workspace.repository) yield await freshness(workspace, send, !session.isShared(workspace));
  } catch (error) {
    yield check(culprit(error, current), "failed", messageOf(error));
  }
}

function renderChecks(checks: Check[]): string {
  return checks.map(({ name, result, detail }) => `${result.padEnd(8)}${name.padEnd(15)}${oneLine(detail)}`).join("\n");
}

export const doctor = defineLocalTool({
  name: "kairos_doctor",
  description:
    "Check the configuration, credentials, schema, FTS5, Chroma and the index's freshness, and name any fix.",
  command: "doctor",
  effect: "read",
  scope: "project",
  input: {},

  async run({ project }, session) {
    const checks: Check[] = [];
    for await (const found of examine(session, project)) checks.push(found);
    const failures = checks.filter(({ result }) => result === "failed").length;
    if (failures === 0) return { checks };
    throw new HiveError("unavailable", `${plural(failures, "check")} failed.\n${renderChecks(checks)}`, { checks });
  },

  render: ({ checks }) => renderChecks(checks),
});
