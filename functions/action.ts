import { runAction } from "../lib/client/action/run.ts";

await runAction(process.env);
