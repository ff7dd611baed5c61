/** Writes the tool reference from the declarations. Run it with `npm run docs`; a test fails when the page is stale. */
import { writeFileSync } from "node:fs";
import { toolReference } from "../lib/client/cli/reference.ts";

writeFileSync(process.argv[2] ?? "", toolReference());
