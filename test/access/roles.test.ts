import { describe, expect, test } from "vitest";
import { TOOLS } from "../../lib/tools/registry.ts";
import { folderWith } from "../support/files.ts";
import { hiveWith } from "../support/hive.ts";

const READ = "reader member admin";
const WRITE = "member admin";
const UPLOAD = "member ci admin";
const WELL = { name: "restored", purpose: "", created_at: "2027-01-01T00:00:00Z", members: [] };

/**
 * Who may call each operation, written out apart from the registry, and arguments that it accepts. `$task` and its
 * like stand for things in the project `vault`.
 */
const OPERATIONS = {
  kairos_explore: [READ, { query: "classified", well: "$well" }],
  kairos_search: [READ, { query: "classified", well: "$well" }],
  kairos_grep: [READ, { pattern: "classified", well: "$well" }],
  kairos_references: [READ, { term: "$span" }],
  kairos_show: [READ, { artifact_id: "$artifact" }],
  kairos_source_content: [READ, { span_id: "$span" }],
  kairos_trace: [READ, { term: "$span" }],
  kairos_changes: [READ],
  kairos_change_diff: [READ, { path: "a.py" }],
  kairos_work_in_progress: [READ],
  kairos_news: [READ],
  kairos_upload_report: [UPLOAD, { upload_id: "$upload" }],
  kairos_status: [READ],
  kairos_browse: [READ],
  kairos_definition: [READ, { path: "a.py", line: 1, column: 1 }],
  kairos_file_hashes: [READ],
  kairos_well_create: [WRITE, { name: "new" }],
  kairos_well_add_member: [WRITE, { name: "$well", id: "$span" }],
  kairos_well_use: [WRITE, { name: "$well" }],
  kairos_well_list: [READ, { name: "$well" }],
  kairos_well_remove: [WRITE, { name: "$well", delete: true }],
  kairos_well_export: [READ],
  kairos_well_import: [WRITE, { well: WELL }],
  mcp_mem_kanban_create: [WRITE, { title: "New", depends_on: ["$task"] }],
  mcp_mem_kanban_next: [WRITE],
  mcp_mem_kanban_expired: [READ],
  mcp_mem_kanban_finished: [READ],
  mcp_mem_kanban_questions: [READ],
  mcp_mem_kanban_quick: [WRITE, { title: "New" }],
  mcp_mem_kanban_list_slim: [READ],
  mcp_mem_kanban_list: [READ],
  mcp_mem_kanban_get: [READ, { task_id: "$task" }],
  mcp_mem_kanban_move: [WRITE, { task_id: "$task", new_status: "done" }],
  mcp_mem_kanban_update: [WRITE, { task_id: "$task", note: "Seen" }],
  mcp_mem_kanban_stats: [READ],
  kairos_board_export: [READ],
  kairos_board_import: [WRITE, { entries: [{ id: "$task", title: "Replaced" }], force: true }],
  kairos_board_places: [READ, { ids: ["$task"] }],
  kairos_board_settings: ["admin", { task_duration: "long" }],
  kairos_board_webhook: ["admin", { remove: true }],
  kairos_board_move: ["admin", { to: "libsql" }],
  mcp_memory_add: [WRITE, { type: "note", content: "New", anchors: ["$span"] }],
  mcp_memory_query: [READ],
  mcp_memory_list: [READ],
  mcp_memory_update: [WRITE, { id: "$memory", delete: true }],
  catchup: [READ],
  wrap: [WRITE],
  session_complete: [WRITE, { commit_msg: "Done", task_ids: ["$task"] }],
  kairos_track_issue: ["ci admin", { issue: { number: 1, title: "An issue" }, intent: "keep" }],
  kairos_close_tasks: ["ci admin", { ref: "main", task_ids: ["$task"] }],
  kairos_ignore_rules: [READ, { ids: ["$artifact"] }],
  kairos_upload_standing: ["reader member ci admin"],
  kairos_upload_begin: [UPLOAD, {}],
  kairos_upload_manifest: [UPLOAD, { upload_id: "$upload", files: [], last: true }],
  kairos_upload_files: [UPLOAD, { upload_id: "$upload", files: [] }],
  kairos_upload_part: [
    UPLOAD,
    {
      upload_id: "$upload",
      part: {
        path: "a",
        sha256: "0".repeat(64),
        text_sha256: "0".repeat(64),
        text: "",
        number: 0,
        first_line: 1,
        spans: [],
      },
    },
  ],
  kairos_upload_publish: [UPLOAD, { upload_id: "$upload" }],
  kairos_ref_list: [READ],
  kairos_ref_drop: [UPLOAD, { name: "~member/laptop/main" }],
  kairos_ref_set_default: ["admin", { name: "$ref" }],
  kairos_whoami: ["reader member ci admin"],
  kairos_check_stores: [READ],
  kairos_activity_list: [READ],
  kairos_project_list: [READ],
  kairos_project_create: ["admin", { name: "new" }],
  kairos_project_link: ["admin", { name: "vault", repository_id: "7" }],
  kairos_project_unlink: ["admin", { name: "vault" }],
  kairos_project_share: ["admin", { name: "vault" }],
  kairos_project_unshare: ["admin", { name: "vault" }],
  kairos_project_delete: ["admin", { name: "vault", confirm: true }],
  kairos_token_create: ["admin", { name: "new", role: "admin" }],
  kairos_token_list: ["admin"],
  kairos_token_revoke: ["admin", { name: "nobody" }],
  kairos_member_add: ["admin", { name: "newer", subject: "1" }],
  kairos_member_list: ["admin"],
  kairos_member_update: ["admin", { name: "nobody", role: "admin" }],
  kairos_member_remove: ["admin", { name: "nobody" }],
  kairos_sweep: ["admin"],
};

/** The projects `shop` and `vault`, and a token for `shop` alone or for both. All in `vault` says "classified". */
async function twoProjects(role, project) {
  const hive = await hiveWith({ "cart.py": "def total():\n    return 1\n" });
  const root = folderWith({ "classified.py": "def classified_plan():\n    return 2\n" }, "vault");
  for (const ref of ["main", "release"]) await hive.ingest(root, { ref });
  const inVault = (name, args) => hive.ok(name, { project: "vault", ...args });
  const [hit] = (await inVault("kairos_search", { query: "classified_plan" })).hits;
  await inVault("kairos_well_create", { name: "core", purpose: "classified" });
  await inVault("kairos_well_add_member", { name: "core", id: hit.span_id });
  const things = {
    ...{ $well: "core", $ref: "release", $span: hit.span_id, $artifact: hit.artifact_id },
    $task: (await inVault("mcp_mem_kanban_quick", { title: "classified" })).task.id,
    $memory: (await inVault("mcp_memory_add", { type: "decision", content: "classified" })).entry.id,
    $upload: (
      await hive.as({ name: `a-${role}`, role: "admin" })("kairos_upload_begin", {
        project: "vault",
      })
    ).upload_id,
  };
  const { token } = await hive.ok("kairos_token_create", { name: `a-${role}`, role, project });
  const call = (name, scope) => {
    const args = JSON.parse(JSON.stringify(OPERATIONS[name][1] ?? {}), (_key, value) => things[value] ?? value);
    return hive.call(name, { ...args, ...scope }, token);
  };
  const readers = ["kairos_board_export", "kairos_well_export", "kairos_ref_list", "kairos_activity_list"];
  return { call, vault: () => Promise.all(readers.map((name) => inVault(name))) };
}

test("the table names every operation", () => {
  expect(Object.keys(OPERATIONS).sort()).toEqual(TOOLS.map((tool) => tool.name).sort());
});

describe.each(["reader", "member", "ci", "admin"])("the role %s", (role) => {
  const mayCall = (name) => OPERATIONS[name][0].split(" ").includes(role);

  test("reaches its own operations and no others", async () => {
    const { call } = await twoProjects(role);
    const refused = [];
    for (const name of Object.keys(OPERATIONS)) {
      const reply = await call(name, { project: "shop" });
      expect(reply.code, name).not.toBe("internal");
      if (reply.code === "forbidden" && reply.error.includes("needs the role")) refused.push(name);
    }
    expect(refused).toEqual(Object.keys(OPERATIONS).filter((name) => !mayCall(name)));
  });

  test("limited to one project, neither sees nor changes another by its name, folder or ids, or by *", async () => {
    const { call, vault } = await twoProjects(role, ["shop"]);
    const before = await vault();
    for (const { name, scope, roles } of TOOLS) {
      const byName = await call(name, { project: "vault" });
      const byFolder = await call(name, { directory: "/home/ann/vault" });
      const byId = await call(name, { project: "shop" });
      const everywhere = await call(name, { project: "*" });
      if (scope !== "workspace" || roles.join() === "admin") {
        expect([byName.code, byFolder.code], name).toEqual(["forbidden", "forbidden"]);
      }
      expect([byId.code, everywhere.code], name).not.toContain("internal");
      expect(JSON.stringify([byName, byFolder, byId, everywhere]), name).not.toContain("classified");
      expect(JSON.stringify([byId, everywhere]), name).not.toContain("vault");
    }
    expect(await vault()).toEqual(before);
  });
});

test("the same ids do reach that project for a token that has it", async () => {
  const { call } = await twoProjects("member");
  for (const name of ["kairos_search", "kairos_show", "kairos_source_content", "kairos_trace", "mcp_mem_kanban_get"]) {
    expect(JSON.stringify(await call(name, { project: "vault" })), name).toContain("classified");
  }
  for (const name of ["kairos_search", "kairos_grep", "kairos_references"]) {
    expect(JSON.stringify(await call(name, { project: "*", well: undefined })), name).toContain("classified");
  }
});
