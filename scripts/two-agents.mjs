// Plays two agents against a real server, and prints what `kairos hook` tells them after each edit.
// Run `npm run build` first.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REFUND, startTeam } from "./local-team.mjs";

/** Makes an edit, and then runs the hook as a coding client does. */
function act(agent, deed, edit = () => {}) {
  edit();
  const event = { hook_event_name: "PostToolUse", session_id: agent.name, cwd: agent.cwd, tool_name: "Bash" };
  const answer = agent.run("kairos", ["hook"], JSON.stringify(event));
  console.log(`${agent.name}'s agent ${deed}`);
  if (answer) console.log(JSON.parse(answer).hookSpecificOutput.additionalContext.replace(/^/gm, "  "));
  console.log();
}

const team = await startTeam();
try {
  const [ann, bob] = [team.member("ann", "refunds"), team.member("bob", "tax")];
  act(ann, "writes refund.py, which calls total(items).", () => writeFileSync(join(ann.cwd, "refund.py"), REFUND));
  act(bob, "makes it total(items, tax), in another clone.", () => {
    for (const file of ["cart.py", "checkout.py"].map((path) => join(bob.cwd, path))) {
      const text = readFileSync(file, "utf8");
      writeFileSync(file, text.replace("total(items)", "total(items, tax)").replace("card, items", "card, items, tax"));
    }
  });
  act(ann, "runs its tests, which pass. Nobody has committed anything.");
} finally {
  await team.close();
}
