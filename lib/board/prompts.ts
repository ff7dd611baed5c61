/** The two routines of a working session. They are MCP prompts, and the slash commands of an attached repository. */
export const ROUTINES = {
  catchup: {
    description: "Resume work from the shared Kairos board and memory",
    steps:
      "Call the Kairos `catchup` tool with this checkout's absolute path as `directory`, and show its Markdown. " +
      "Answer the questions put to you, then propose the recommended starting point. Before working on a task, claim it: move it to `doing`, or let " +
      "`mcp_mem_kanban_next` pick one.",
  },
  wrap: {
    description: "Record this session in Kairos for whoever comes next",
    steps:
      "Bring the Kairos board up to date: note on each task what whoever comes next must know, move finished " +
      "tasks to `done`, and create tasks for work that you found. Save lasting decisions and conventions with `mcp_memory_add`. " +
      "Then call `wrap` with a short `summary` of what changed and what should happen next.",
  },
} as const;
