// The hook runs after most of an agent's tools, so it loads nothing of the command line.
if (process.argv[2] === "hook" && !/^(-h|--help)$/.test(process.argv[3] ?? "")) {
  void import("../lib/client/hook/hook.ts").then(({ hook }) => hook());
} else {
  void import("../lib/client/cli/main.ts").then(({ main }) => main(process.argv));
}
