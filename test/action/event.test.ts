import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readEvent } from "../../lib/client/action/event.ts";
import { closedBy } from "../../lib/client/closing.ts";
import { folderWith } from "../support/files.ts";

const SHA = "a".repeat(40);

test.each([
  ["push", "refs/tags/v1", {}, { kind: "skip" }],
  ["push", "refs/heads/pr/7", {}, { kind: "skip" }],
  ["push", "refs/heads/main", { deleted: true, ref: "refs/heads/old" }, { kind: "drop", ref: "old" }],
  ["delete", "refs/heads/main", { ref: "v1", ref_type: "tag" }, { kind: "skip" }],
  ["workflow_run", "refs/heads/main", {}, { kind: "skip" }],
  ["schedule", "refs/heads/main", {}, { kind: "index", ref: "main", commit: SHA }],
])("%s on %s with %j asks for %j", (GITHUB_EVENT_NAME, GITHUB_REF, payload, work) => {
  const GITHUB_EVENT_PATH = join(folderWith({ event: JSON.stringify(payload) }), "event");
  expect(readEvent({ GITHUB_EVENT_NAME, GITHUB_EVENT_PATH, GITHUB_REF, GITHUB_SHA: SHA }).work).toMatchObject(work);
});

test.each([
  ["Fix the cart (closes t_a1).", ["t_a1"]],
  ["CLOSES: t_a1, t_b2 and t_c3, but not t_d4", ["t_a1", "t_b2", "t_c3"]],
  ["Fix it\r\n\r\nCloses SHOP-12\r\nCloses t_a1\r\n", ["t_a1", "SHOP-12"]],
  ["This closes 12 sockets, and discloses t_a1", []],
  ["Closes #12", []],
])("%j closes %j", (message, ids) => {
  expect(closedBy([message])).toEqual(ids);
});

test("a closing line counts whatever is written around it", () => {
  const property = fc.property(fc.string(), fc.string(), (before, after) =>
    closedBy([`${before}\nCloses t_0123456789\n${after}`]).includes("t_0123456789"),
  );
  fc.assert(property, { seed: 1 });
});
