import { basename } from "node:path";
import { parseArgs } from "node:util";
import { measureBreakage } from "./breakage.ts";
import { measureHistory } from "./history.ts";
import { measureSpeed } from "./speed.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "30" },
    break: { type: "string" },
    python: { type: "string", default: "python3" },
    speed: { type: "boolean" },
  },
});
const count = Number(values.count);

for (const repository of positionals) console.log(basename(repository), await measureHistory(repository, count));
if (values.break) console.log(basename(values.break), await measureBreakage(values.break, values.python, count));
if (values.speed) console.log("speed", await measureSpeed());
