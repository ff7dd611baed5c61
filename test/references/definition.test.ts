import { expect, test } from "vitest";
import { filesOf } from "../graph/fixture.ts";
import { hiveWith } from "../support/hive.ts";

const FILES = filesOf(`
  //- base.ts
  export function serve() {}
  export function dispatch() {}
  export class Tax { total() {} }
  //- app.ts
  import { serve as baseServe, Tax } from "./base";
  import { z } from "zod";
  export class App {
    #dispatch() {}
    total() {}
    run(tax: Tax, other) {
      this.#dispatch();
      baseServe();
      baseServe(z.string());
      this.total() + tax.total();
      return other.total;
    }
  }`);

test("the name at a line and column is resolved as the graph resolves it", async () => {
  const hive = await hiveWith(FILES);
  const lines = FILES["app.ts"].split("\n");
  /** The cursor is on the last character of `text`. */
  async function at(line, text) {
    const column = lines[line - 1].indexOf(text) + text.length;
    const { origin, confidence, definitions } = await hive.ok("kairos_definition", { path: "app.ts", line, column });
    const found = definitions.map(({ label }) => `${label}${confidence === "by_name" ? "?" : ""}`);
    return found.join(" ") || origin;
  }
  expect(await at(7, "#dispatch")).toBe("App.#dispatch");
  expect(await at(1, "baseServe")).toBe("serve");
  expect(await at(1, "./base")).toBe("base.ts");
  expect(await at(8, "baseServe")).toBe("serve");
  expect(await at(9, "baseServe")).toBe("serve");
  expect(await at(9, "z.string")).toBe("outside");
  expect(await at(10, "this.total")).toBe("App.total");
  expect(await at(10, "tax.total")).toBe("Tax.total");
  expect(await at(10, "tax")).toBe("local");
  expect(await at(11, "other.total")).toBe("App.total? Tax.total?");
  expect(await at(5, "total")).toBe("App.total");
  expect(await at(10, "+")).toBe("unknown");

  const beyond = await hive.call("kairos_definition", { path: "app.ts", line: 99, column: 1 });
  expect(beyond).toMatchObject({ code: "invalid", error: "app.ts ends at line 13." });
});
