import * as z from "zod";
import { READERS } from "../../model/access.ts";
import { LIMITS } from "../../model/limits.ts";
import { plural } from "../../model/text.ts";
import { defineTool } from "../tool.ts";

const IGNORE_FILE = /(^|\/)\.gitignore$/;

export const ignoreRules = defineTool({
  name: "kairos_ignore_rules",
  description: "The text of the default ref's .gitignore files, which a sync tests untracked files against.",
  roles: READERS,
  effect: "read",
  scope: "project",
  input: {
    ids: z.array(z.string().max(100)).max(LIMITS.filesPerManifestPage).describe("Their artifact ids"),
  },

  async run({ ids }, { project, catalog, services }) {
    const ref = catalog.refs.find((each) => each.project === project.key && each.name === project.default_ref);
    const found = ref ? await services.code.artifacts(ref, ids) : [];
    const files = found.filter(({ path }) => IGNORE_FILE.test(path));
    const texts = await services.code.lines(
      files.map(({ version, line_count }) => ({ version, start_line: 1, end_line: line_count })),
    );
    const byId = new Map(files.map(({ id }, index) => [id, texts[index]?.join("\n")]));
    return { rules: ids.map((id) => byId.get(id) ?? "") };
  },

  render: ({ rules }) => plural(rules.filter((text) => text !== "").length, "file"),
});
