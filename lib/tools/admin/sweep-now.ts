import { ADMINS } from "../../model/access.ts";
import { sweep } from "../sweep.ts";
import { SWEEP_ROUNDS } from "../sweep-timer.ts";
import { defineTool } from "../tool.ts";

export const sweepNow = defineTool({
  name: "kairos_sweep",
  description: "Clear up now, as the schedule does every ten minutes. One run is bounded, so more may be left.",
  command: "sweep",
  roles: ADMINS,
  effect: "destructive",
  scope: "workspace",
  input: {},

  run: (_args, { services }) => sweep(services, SWEEP_ROUNDS),

  hasFailed: ({ failed }) => failed.length > 0,

  render({ removed, failed }) {
    const counts = Object.entries(removed).flatMap(([step, count]) => (count > 0 ? `${step} ${count}` : []));
    const failures = failed.length > 0 ? ` These steps failed, and the log says why: ${failed.join(", ")}.` : "";
    return `Removed: ${counts.join(", ") || "nothing"}.${failures}`;
  },
});
