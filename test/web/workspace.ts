import { ADMIN_TOKEN, hiveWith } from "../support/hive.ts";

export const MARKUP = `<script>alert(1)</script><img src=x onerror="alert(2)">'&amp;`;

export const FILES = {
  "src/cart.py": `"""The cart.

Totals are in cents.
"""
from src.tax import with_tax


class Cart:
    def total(self):
        return with_tax(sum(item.price for item in self.items))


def checkout(cart: Cart):
    return cart.total()
`,
  "src/tax.py": "def with_tax(amount):\n    return amount * 1.2\n",
  "web/total.ts": "export function formatTotal(cents: number) {\n  return cents / 100;\n}\n",
  "docs/markup #1 100% é.md": `# Heading ${MARKUP}\n\nA total of ${MARKUP}\n`,
  ".env": "KEY=1\n",
};

/** The project `shop`, with something on every page. */
export async function busyHive(files = {}) {
  const hive = await hiveWith({ ...FILES, ...files });
  const create = async (args) => (await hive.ok("mcp_mem_kanban_create", args)).task.id;
  const held = await create({ title: "Round the total", priority: "high", anchors: ["src/cart.py"] });
  const blocked = await create({ title: "Print a receipt", depends_on: [held] });
  const marked = await create({ title: MARKUP, context: MARKUP, priority: "low" });
  await hive.ok("mcp_mem_kanban_move", { task_id: held, new_status: "doing", agent_id: "rounder" });
  await hive.ok("mcp_mem_kanban_update", { task_id: marked, note: MARKUP, agent_id: "<b>bold</b>" });
  await hive.ok("mcp_memory_add", { type: "decision", content: `Cents ${MARKUP}`, tags: ["<i>"], anchors: ["src"] });
  await hive.ok("kairos_member_add", { name: "reviewer", subject: MARKUP });
  const token = async (name, role, more = {}) => (await hive.ok("kairos_token_create", { name, role, ...more })).token;
  const tokens = {
    admin: ADMIN_TOKEN,
    member: await token("writer", "member"),
    reader: await token("viewer", "reader"),
  };
  return Object.assign(hive, { tasks: { held, blocked, marked }, tokens, token });
}

export function everyPage({ tasks }) {
  const pages = [
    "",
    "/board",
    `/tasks/${tasks.held}`,
    `/tasks/${tasks.marked}`,
    "/catchup",
    "/memory",
    "/activity",
    "/expired",
    "/finished",
  ];
  const code = ["/search?q=total", "/source", "/source/src/cart.py", "/trace?term=Cart.total", "/connect"];
  const found = ["/search?q=total&mode=text", "/references?term=total", "/changes", `/explore?task=${tasks.held}`];
  const marked = `/source/docs/${encodeURIComponent("markup #1 100% é.md")}`;
  const workspace = ["/projects", "/admin/tokens", "/admin/members", "/admin/activity"];
  return [...[...pages, ...code, ...found, marked].map((page) => `/p/shop${page}`), ...workspace];
}

/** A browser with no script: it keeps cookies, and sends forms with the CSRF field of its session. */
export function visitor(request) {
  const cookies = new Map();
  async function send(path, { headers, ...init } = {}) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const response = await request(path, { redirect: "manual", ...init, headers: { cookie, ...headers } });
    for (const line of response.headers.getSetCookie()) cookies.set(...line.split(";")[0].split("="));
    return response;
  }
  const self = {
    cookies,
    get: send,
    text: async (path, init) => (await send(path, init)).text(),
    post: (path, fields, headers = {}) => send(path, { method: "POST", body: new URLSearchParams(fields), headers }),
    csrf: async () => /name="csrf" value="(\w+)"/.exec(await self.text("/projects"))[1],
    submit: async (path, fields) => self.post(path, { csrf: await self.csrf(), ...fields }),
  };
  return self;
}

export async function signedIn(hive, token = ADMIN_TOKEN) {
  const browser = visitor(hive.app.request);
  await browser.post("/sign-in", { token });
  return browser;
}
