import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { Copyable, Empty } from "./text.tsx";

export function NothingIndexed({ title = "No code is indexed yet" }: { title?: string }): Html {
  const { project, visitor } = useVisit();
  const { origin } = visitor.connection;
  const init = `kairos init --url ${origin}${project && ` --project ${project}`}`;
  return (
    <Empty icon="source" title={title}>
      <p>Run these in a repository with an admin's token, or add the GitHub Action to index every push.</p>
      <Copyable label="the commands" text={`kairos login ${origin}\n${init}\nkairos ingest`} />
    </Empty>
  );
}
