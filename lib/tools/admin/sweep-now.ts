import { ADMINS } from "../../model/access.ts";
import { sweep } from "../sweep.ts";
import { SWEEP_ROUNDS } from "../sweep-timer.ts";
import { defineTool } from "../tool.ts";

export const sweepNow = defineTool({
  name: "kairos_sweep",
  description: "Clear up now, as the schedule does every ten minutes, and erase the bytes of what was deleted.",
  command: "sweep",
  roles: ADMINS,
  effect: "destructive",
  scope: "workspace",
  input: {},

  run: (_args, { services }) => sweep(services, SWEEP_ROUNDS, true),

  hasFailed: ({ failed }) => failed.length > 0,

  render({ removed, failed, unfinished }) {
    const counts = Object.entries(removed).flatMap(([step, count]) => (count > 0 ? `${step} ${count}` : []));
    const failures = failed.length > 0 ? ` These steps failed, and the log says why: ${failed.join(", ")}.` : "";
    const rest = unfinished.length > 0 ? ` More is left (${unfinished.join(", ")}), so sweep again.` : "";
    return `Removed: ${counts.join(", ") || "nothing"}.${failures}${rest}`;
  },
});
