import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These replace a module, or count on one that has not loaded yet. */
const IN_OWN_PROCESS = ["test/stores/rebuild.test.ts", "test/uploader/parser-versions.test.ts"];

const common = {
  exclude: ["test/fixtures/**"],
  // These only stop a hang. Speed is measured in bench/.
  testTimeout: 120_000,
  hookTimeout: 240_000,
  // Each worker, and each later run, takes the source as another has compiled it.
  experimental: { fsModuleCache: true },
  tags: [{ name: "installs", description: "Installs packages, so `npm run test:installs` runs it.", timeout: 400_000 }],
};

export default defineConfig({
  test: {
    globalSetup: ["test/support/global-setup.ts", "test/support/chroma-setup.ts"],
    // Many tests wait on other processes, so one more worker than cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { ...common, name: "alone", include: IN_OWN_PROCESS } },
      {
        test: {
          ...common,
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: [...common.exclude, ...IN_OWN_PROCESS],
          // A worker loads the source and compiles the grammars once, and not for each file.
          isolate: false,
        },
      },
    ],
  },
});
