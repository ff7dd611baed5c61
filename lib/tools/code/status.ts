import { READERS } from "../../model/access.ts";
import { isDirty } from "../../model/catalog.ts";
import { NO_TOTALS } from "../../model/code.ts";
import { plural } from "../../model/text.ts";
import { listedRef } from "../listed-ref.ts";
import { continuation, cursorArgument, fit } from "../paging.ts";
import { defineTool } from "../tool.ts";

const SKIPPED_PER_PAGE = 200;
const PARTIAL_FILES_LISTED = 50;
/** The text names this many refs and skipped files; the fields have more. */
const RENDERED_ROWS = 10;

export const status = defineTool({
  name: "kairos_status",
  description:
    "What is indexed: counts, refs with their commits, languages, skipped and partly parsed files, and the projects.",
  toolset: "code",
  command: "status",
  roles: READERS,
  effect: "read",
  scope: "ref",
  input: { cursor: cursorArgument },

  async run({ cursor = "" }, context) {
    const { project, services, budget } = context;
    // A project that has a board and no index yet has a status too.
    const ref = context.findRef() || context.scope.ref ? context.ref : undefined;
    const [
      { languages, text_files: _files, text_bytes: _bytes, ...totals },
      allSkipped,
      allPartial,
      allRefs,
      wells,
      projectIds,
    ] = await Promise.all([
      ref ? services.code.totals(ref) : NO_TOTALS,
      ref ? services.code.skipped(ref, cursor, SKIPPED_PER_PAGE + 1) : [],
      ref ? services.code.partial(ref, PARTIAL_FILES_LISTED) : [],
      context.everyRef(),
      services.wells.list(project.key),
      context.projectIds(),
    ]);
    const skipped = fit(allSkipped.slice(0, SKIPPED_PER_PAGE), budget / 3);
    const refs = fit(
      allRefs
        .toSorted((a, b) => Number(b.name === project.default_ref) - Number(a.name === project.default_ref))
        .map((each) => listedRef(each, context)),
      budget / 4,
    );
    if (refs.length < allRefs.length)
      context.leaveOut("Only the newest refs are listed. `kairos ref list` has them all.");
    return {
      ref: ref?.name ?? null,
      commit: ref?.source.commit ?? null,
      ...(ref && isDirty(ref.source) && { dirty: true }),
      default_ref: project.default_ref,
      counts: { ...totals, wells: wells.length },
      refs,
      languages,
      skipped,
      partial: fit(allPartial, budget / 8),
      projects: fit(projectIds, budget / 6),
      well: context.activeWell?.name ?? null,
      ...continuation(skipped.length < allSkipped.length ? skipped.at(-1)?.path : undefined),
    };
  },

  render({ project, ref, counts, refs, languages, skipped, partial, projects, well, default_ref }) {
    const sizes = [
      plural(counts.artifacts, "file"),
      plural(counts.spans, "span"),
      plural(counts.entities, "definition"),
    ];
    const byLanguage = Object.entries(languages).map(([language, files]) => `${language} ${files}`);
    return [
      ref
        ? `${project}@${ref}: ${sizes.join(", ")}, ${plural(counts.relations, "relation")}`
        : `${project}: nothing is indexed yet. Run \`kairos ingest\`.`,
      ...(byLanguage.length > 0 ? [`Languages: ${byLanguage.join(", ")}`] : []),
      ...refs.slice(0, RENDERED_ROWS).map(({ name, commit, dirty, indexed_at }) => {
        const mark = name === default_ref ? " (default)" : "";
        return `Ref ${name}${mark}: ${commit?.slice(0, 8) ?? "no commit"}${dirty ? " and uncommitted edits" : ""}, indexed ${indexed_at}`;
      }),
      ...(counts.skipped > 0 ? [`Skipped ${plural(counts.skipped, "file")}:`] : []),
      ...skipped.slice(0, RENDERED_ROWS).map(({ path, reason }) => `  ${path}: ${reason}`),
      ...(counts.partial > 0
        ? [`Parsed ${plural(counts.partial, "file")} only in part, so definitions and edges may be missing:`]
        : []),
      ...partial.slice(0, RENDERED_ROWS).map(({ path, reason }) => `  ${path}: ${reason}`),
      `Wells: ${counts.wells}${well ? `, using ${well}` : ""}`,
      `Projects: ${projects.join(", ")}`,
    ].join("\n");
  },
});
