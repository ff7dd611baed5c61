// A real server on this machine, with a small repository of which each member has a clone. It needs dist/.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
const ADMIN_TOKEN = "the-admin-token-of-a-local-team";
const FILES = {
  "cart.py": "def total(items):\n    return sum(item.price for item in items)\n",
  "checkout.py": "import cart\n\n\ndef charge(card, items):\n    return card.charge(cart.total(items))\n",
};
export const REFUND = "import cart\n\n\ndef refund(card, items):\n    return card.credit(cart.total(items))\n";

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error("The server ended before it listened.");
}

export async function startTeam() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "kairos-team-")));
  const folder = (...names) => {
    mkdirSync(join(top, ...names), { recursive: true });
    return join(top, ...names);
  };
  symlinkSync(CLI, join(folder("bin"), "kairos"));
  const PATH = [folder("bin"), process.env.PATH].join(delimiter);

  /** Someone at a terminal in a folder, with a home of their own and none of this process's variables. */
  function person(name, cwd, variables) {
    const env = { PATH, HOME: folder(name, "home"), ...variables };
    const run = (command, args, input) => execFileSync(command, args, { cwd, env, input, encoding: "utf8" });
    const git = (...args) => run("git", ["-c", `user.name=${name}`, "-c", `user.email=${name}@example.com`, ...args]);
    return { name, cwd, env, run, git, kairos: (...args) => JSON.parse(run("kairos", ["--json", ...args])) };
  }

  const host = person("host", folder("server"), { KAIROS_ADMIN_TOKEN: ADMIN_TOKEN });
  const server = spawn("kairos", ["serve", "--no-ingest", "--port", "0"], { cwd: host.cwd, env: host.env });
  const KAIROS_URL = await addressOf(server);

  const admin = person("admin", folder("admin", "shop"), { KAIROS_URL, KAIROS_TOKEN: ADMIN_TOKEN });
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(admin.cwd, path), text);
  admin.git("init", "-q", "-b", "main");
  admin.git("add", ".");
  admin.git("commit", "-q", "-m", "Start");
  admin.kairos("ingest");

  return {
    admin,
    /** A member on a branch of their own. */
    member(name, branch) {
      const { token } = admin.kairos("token", "create", name, "--role", "member");
      const member = person(name, folder(name, "shop"), { KAIROS_URL, KAIROS_TOKEN: token });
      member.git("clone", "-q", admin.cwd, ".");
      member.git("checkout", "-q", "-b", branch);
      return member;
    },
    async close() {
      server.kill("SIGKILL");
      await once(server, "exit");
      rmSync(top, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
