// Writes the plugins' manifests from the settings that `kairos init --agents` writes.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pluginFiles } from "../lib/client/agents/plugins.ts";

for (const [path, text] of Object.entries(pluginFiles())) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
