import * as z from "zod";
import { compare } from "../../code/changes/compare.ts";
import { placeOf } from "../../code/changes/definitions.ts";
import type { Definition } from "../../code/changes/outline.ts";
import { READERS } from "../../model/access.ts";
import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { clip, oneLine } from "../../model/text.ts";
import { projectPath } from "../code/find.ts";
import { cursorArgument, page } from "../paging.ts";
import { defineTool } from "../tool.ts";
import { baseArgument, baseOf } from "./base.ts";

export const changeDiff = defineTool({
  name: "kairos_change_diff",
  description: "The text, before and after, of each definition that a ref changes in one file.",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: { path: z.string().min(1).max(LIMITS.pathChars), base: baseArgument, cursor: cursorArgument },

  async run({ cursor, ...args }, context) {
    const { ref, services, budget } = context;
    const path = projectPath(args.path, context);
    const base = await baseOf(context, ref, args.base);
    // A definition may have come from another file, so all are compared.
    const { files, definitions: all } = await compare(services.changes, base.view, ref, path);
    const file = files.find((each) => each.path === path);
    if (!file) throw new HiveError("not_found", `${path} has not changed on "${ref.name}".`);

    function sideOf(definition?: Definition): { start_line: number; content: string } | undefined {
      if (!definition) return undefined;
      const content = clip(definition.content, Math.floor(budget / 5));
      if (content !== definition.content)
        context.leaveOut("A long definition is cut. kairos_source_content has all of it.");
      return { start_line: definition.span.start_line, content };
    }
    const shown = all
      .filter((each) => each.change !== "moved" && placeOf(each).file.path === path)
      .map((each) => ({
        qualified_name: placeOf(each).span.qualified_name,
        change: each.change,
        before: sideOf(each.before),
        after: sideOf(each.after),
      }));
    const [definitions, rest] = page(shown, cursor, budget);
    return {
      ...context.reading,
      base: base.shown,
      language: (file.after ?? file.before)?.language,
      definitions,
      ...rest,
    };
  },

  render: ({ definitions }) =>
    definitions
      .flatMap(({ qualified_name, change, before, after }) => [
        oneLine(`${change} ${qualified_name}`),
        ...(before?.content.split("\n").map((line) => `- ${line}`) ?? []),
        ...(after?.content.split("\n").map((line) => `+ ${line}`) ?? []),
      ])
      .join("\n") || "No definition in it has changed.",
});
