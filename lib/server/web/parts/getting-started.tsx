import { useVisit } from "../visit.ts";
import type { Html } from "./html.ts";
import { Commands, Copyable, Empty } from "./text.tsx";

export function GetTheCommand(): Html {
  return (
    <>
      <p class="muted">
        To get <code>kairos</code>, run this in a clone of Kairos Hive, with Node 20.19+ or 22.13+.
      </p>
      <Copyable label="the installation" text="npm install && npm link" />
    </>
  );
}

export function NothingIndexed({ title = "No code is indexed yet" }: { title?: string }): Html {
  const { project, origin } = useVisit();
  const init = `kairos init --url ${origin}${project && ` --project ${project}`}`;
  return (
    <Empty icon="source" title={title}>
      <GetTheCommand />
      <p>
        Then run these with an admin's token, in a checkout of the repository's default branch. Or add the GitHub Action
        to index every push.
      </p>
      <Commands lines={[`kairos login ${origin}`, init, "kairos ingest"]} />
    </Empty>
  );
}
