/** The same answer, in the form that each client reads. Codex refuses a field that it does not know. */
import type { HookEvent } from "./event.ts";

const nested = ({ name }: HookEvent, fields: object): object => ({
  hookSpecificOutput: { hookEventName: name, ...fields },
});

/** Copilot reads the top level, and the older harness of VS Code the nested form. */
const both = (event: HookEvent, fields: object): object => ({ ...fields, ...nested(event, fields) });

/** Adds text to what the model reads next. */
export function withContext(event: HookEvent, additionalContext: string): object {
  if (event.dialect === "cursor") return { additional_context: additionalContext };
  return (event.dialect === "copilot" ? both : nested)(event, { additionalContext });
}

/** Has an agent that was about to stop read this first. */
export function beforeStopping(event: HookEvent, reason: string): object {
  if (event.dialect === "cursor") return { followup_message: reason };
  if (event.dialect === "copilot") return both(event, { decision: "block", reason });
  return { decision: event.dialect === "gemini" ? "deny" : "block", reason };
}

/** Gives a call other arguments. */
export function withInput(event: HookEvent, input: object): object {
  switch (event.dialect) {
    case "claude":
      return nested(event, { updatedInput: input });
    case "codex":
      // It takes new input only with this, and still asks its user for whatever approval the tool needs.
      return nested(event, { permissionDecision: "allow", updatedInput: input });
    case "copilot":
      return { modifiedArgs: input, ...nested(event, { updatedInput: input }) };
    case "cursor":
      return { updated_input: input };
    case "gemini":
      return nested(event, { tool_input: input });
  }
}
