import { status } from "../../../tools/code/status.ts";
import type { ResultOf } from "../../../tools/tool.ts";
import { wellList } from "../../../tools/wells/list.ts";
import { useVisit, type Visit } from "../visit.ts";
import { Check, Field, Hidden } from "./controls.tsx";
import type { Html } from "./html.ts";
import { Commit } from "./text.tsx";

export type CodeChoices = ResultOf<typeof status> & { wells: string[] };

async function languagesOfAll(visit: Visit): Promise<Record<string, number>> {
  await visit.readDefaultRefs();
  const statuses = await Promise.all(visit.visitor.projects.map((id) => visit.inProject(id).attempt(status)));
  return Object.assign({}, ...statuses.map((each) => each.status === "ok" && each.languages));
}

/** What a search or a trace can be narrowed to. */
export async function codeChoices(visit: Visit): Promise<CodeChoices> {
  const [index, { wells }] = await Promise.all([visit.call(status), visit.call(wellList)]);
  const languages = visit.query.projects ? await languagesOfAll(visit) : index.languages;
  return { ...index, languages, wells: wells.map(({ name }) => name) };
}

type Props = { choices: CodeChoices };

/** The arguments that these fields stand for. */
export function scopeOf({ query: { well = "", path, projects } }: Visit): Record<string, string | undefined> {
  return projects ? { project: "*", ref: undefined, well: "", path } : { well, path };
}

/** Refs and wells belong to one project, so a search of them all offers neither. */
export function RefField({ choices }: Props): Html {
  const { projects, ref } = useVisit().query;
  if (projects) return <Hidden values={{ ref }} />;
  const readable = choices.refs.filter((listed) => !listed.private).map(({ name }) => name);
  return <Field label="Ref" name="ref" choices={readable} value={choices.ref ?? ""} />;
}

export function WellField({ choices }: Props): Html | null {
  const { projects, well } = useVisit().query;
  if (projects) return null;
  return <Field label="Well" name="well" choices={[["", "Everything"], ...choices.wells]} value={well} />;
}

export function AllProjects(): Html | null {
  return useVisit().visitor.projects.length > 1 ? <Check name="projects">All projects</Check> : null;
}

export function PathField(): Html {
  return <Field label="Path" name="path" value={useVisit().query.path} placeholder="src/**" />;
}

export function Narrowing({ choices }: Props): Html {
  const { language } = useVisit().query;
  const languages = Object.keys(choices.languages);
  return (
    <>
      <WellField choices={choices} />
      <Field label="Language" name="language" choices={[["", "Any"], ...languages]} value={language} />
      <PathField />
    </>
  );
}

/** Says which code a result is from. */
export function Reading({ of }: { of: { ref: string; commit: string | null; dirty?: boolean } }): Html {
  if (useVisit().query.projects) return <>on the default ref of every project</>;
  return (
    <>
      on {of.ref} <Commit commit={of.commit} dirty={of.dirty} />
    </>
  );
}

const SEARCH_MODES = { words: "Words", text: "Text", regex: "Regex", report: "Bug report" };

export function SearchModes({ current }: { current: keyof typeof SEARCH_MODES }): Html {
  const visit = useVisit();
  const kept = { ...visit.query, cursor: "", limit: "" };
  const addressOf = (mode: string): string =>
    mode === "report"
      ? visit.to("explore", { q: visit.query.q })
      : visit.to("search", { ...kept, mode: mode === "words" ? "" : mode });
  return (
    <nav class="tabs" aria-label="Ways to search">
      {Object.entries(SEARCH_MODES).map(([mode, label]) => (
        <a href={addressOf(mode)} aria-current={mode === current ? "true" : undefined} data-keeps-text>
          {label}
        </a>
      ))}
    </nav>
  );
}
