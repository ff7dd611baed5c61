import { boardMove } from "../../tools/board/board-move.ts";
import { defineLocalTool } from "../local-tool.ts";

export const localBoardMove = defineLocalTool({
  name: boardMove.name,
  description:
    "Copy every project's tasks and memory to Chroma, or from it into libSQL. It needs CHROMA_URL either way.",
  command: "board move",
  effect: "write",
  scope: "workspace",
  input: boardMove.input,
  positional: ["to"],

  async run({ to }, session) {
    const send = session.sender(await session.workspace());
    let total = 0;
    for (let moved = 1; moved > 0; total += moved) ({ moved } = await send(boardMove, { to }));
    return { moved: total, to };
  },

  render: boardMove.render,
});
