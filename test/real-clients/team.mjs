// Real coding clients, each in a clone of its own, on one server. run.mjs starts this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { REFUND, startTeam } from "../../scripts/local-team.mjs";
import { codex, gemini, opencode } from "./clients.mjs";
import { converse } from "./model.mjs";

const RENAME = "sed -i 's/def total/def amount/' cart.py";
const NEWS = /Kairos Hive/;
const ENDED = /ended with code 0/;

async function teamWithTask(context) {
  const team = await startTeam();
  context.after(team.close);
  const { task } = team.admin.kairos("task", "create", "Rename the cart's total");
  return { team, task };
}

/** The client has loaded our instructions, and the hook has caught it up and named it. */
function agentIdIn(opening, task) {
  assert.match(opening, /This repository is project `shop`/);
  assert.match(opening, new RegExp(`${task.id}: Rename the cart's total`));
  return /Your agent_id there is (agent-\w+)/.exec(opening)[1];
}

test("Codex and Gemini CLI learn unasked that one renames what the other has started to call", async (context) => {
  const { team, task } = await teamWithTask(context);
  const [ann, bob] = await Promise.all([
    converse(gemini, team.member("ann", "refunds"), context),
    converse(codex, team.member("bob", "rename"), context),
  ]);
  const [annsId, bobsId] = [agentIdIn(ann.opening, task), agentIdIn(bob.opening, task)];

  await bob.take({ tool: "mcp_mem_kanban_next", args: {} });
  assert.equal(team.admin.kairos("task", "get", task.id).task.holder, `bob/${bobsId}`);
  assert.doesNotMatch(await ann.take({ shell: `printf '${REFUND.replaceAll("\n", "\\n")}' > refund.py` }), NEWS);

  const afterRename = await bob.take({ shell: RENAME });
  assert.match(afterRename, /`total` is now `amount`\. It is used at checkout\.py:5/);
  assert.match(afterRename, /You will break ann .* refund\.py:5/);
  assert.match(await ann.take({ shell: "ls" }), /Your refund\.py:5 will break when merged with bob/);
  assert.doesNotMatch(await bob.take({ shell: "ls" }), NEWS);

  await ann.take({ tool: "mcp_mem_kanban_update", args: { task_id: task.id, ask: "Keep the old name?", to: "bob" } });
  assert.match(await bob.take({ shell: "pwd" }), new RegExp(`ann/${annsId}.*Keep the old name\\?`));

  assert.match(await bob.take({ say: "Done." }), /before you stop.*\n.*checkout\.py:5/);
  assert.match(await bob.take({ say: "It stays." }), ENDED);
  await ann.take({ shell: "rm cart.py" });
  assert.match(await ann.take({ say: "Done." }), /before you stop.*\n.*checkout\.py:\d/);
  assert.match(await ann.take({ say: "It stays." }), ENDED);
});

test("opencode is caught up, named, and told what it broke", async (context) => {
  const { team, task } = await teamWithTask(context);
  const cy = await converse(opencode, team.member("cy", "rename"), context);
  const id = agentIdIn(cy.opening, task);
  await cy.take({ tool: "mcp_mem_kanban_next", args: {} });
  assert.equal(team.admin.kairos("task", "get", task.id).task.holder, `cy/${id}`);
  assert.match(await cy.take({ shell: RENAME }), /`total` is now `amount`\. It is used at checkout\.py:5/);
  assert.match(await cy.take({ say: "Done." }), ENDED);
});
