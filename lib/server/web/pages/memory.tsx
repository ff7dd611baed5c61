import { Hono } from "hono";
import { MEMORY_TYPES } from "../../../model/board.ts";
import type { EntryView } from "../../../tools/memory/entry-view.ts";
import { memoryAdd } from "../../../tools/memory/memory-add.ts";
import { memoryList } from "../../../tools/memory/memory-list.ts";
import { memoryUpdate } from "../../../tools/memory/memory-update.ts";
import type { AppEnv } from "../../http/env.ts";
import { capitalised, tagLabel } from "../format.ts";
import { unlessUnchanged } from "../live.ts";
import { Anchor } from "../parts/anchors.tsx";
import { Filters, Hidden, Lookup } from "../parts/controls.tsx";
import { BlankDialog, Opens, OpensNew } from "../parts/dialog.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { NewMemory } from "../parts/memory-dialogs.tsx";
import { Empty, More, Tab, Until, When } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

const ENTRIES_PER_PAGE = 30;

type Props = { entry: EntryView };

function Editing({ entry: { id, superseded_by } }: Props): Html {
  const visit = useVisit();
  // A page that shows this entry alone would have nothing to show without it.
  const afterDeleting = { next: visit.here({ id: "" }) };
  return (
    <span class="row">
      <Opens href={visit.toMemory(id, "edit")} class="quiet">
        Edit
      </Opens>
      {!superseded_by && (
        <Opens href={visit.to("memory/new", { supersedes: id })} class="quiet">
          Supersede
        </Opens>
      )}
      <Opens href={visit.toMemory(id, "delete")} query={afterDeleting} class="quiet">
        Delete
      </Opens>
    </span>
  );
}

function Entry({ entry }: Props): Html {
  const visit = useVisit();
  const mayEdit = visit.may(memoryUpdate);
  return (
    <li id={`memory-${entry.id}`}>
      <div class="byline">
        <span class={`tag ${entry.type}`}>{entry.type}</span>
        {entry.superseded_by && (
          <a class="tag warn" href={visit.to("memory", { id: entry.superseded_by })}>
            Superseded
          </a>
        )}
        <span class="grow">
          {entry.created_by} · <When at={entry.created_at} /> ·{" "}
          {entry.expires_at ? <Until at={entry.expires_at} /> : "kept for good"}
        </span>
        {mayEdit && <Editing entry={entry} />}
      </div>
      <p class={entry.type === "snippet" ? "prose mono" : "prose"}>{String(entry.content)}</p>
      <div class="marks">
        {entry.tags.map((tag) => (
          <a class="tag" href={visit.to("memory", { tag })}>
            {tagLabel(tag)}
          </a>
        ))}
        {entry.anchors?.map((anchor) => (
          <Anchor anchor={anchor} editAt={mayEdit ? visit.toMemory(entry.id) : undefined} />
        ))}
      </div>
    </li>
  );
}

function MemoryFilters(): Html {
  const { type, tag, id, superseded, ref } = useVisit().query;
  return (
    <Filters>
      <Lookup name="q" label="Words to recall" placeholder="Recall by words" submit="Recall" leads={false} />
      <Hidden values={{ type, tag, superseded, ref }} />
      <nav class="tabs" aria-label="Types">
        {[undefined, ...MEMORY_TYPES].map((shown) => (
          <Tab query={{ type: shown, id: "" }} current={shown === type && !id}>
            {shown ? `${capitalised(shown)}s` : "All"}
          </Tab>
        ))}
        <Tab query={{ superseded: superseded ? "" : "true" }} current={superseded !== undefined}>
          With superseded
        </Tab>
        {tag && (
          <Tab query={{ tag: "" }} current>
            {tagLabel(tag)} ×
          </Tab>
        )}
      </nav>
    </Filters>
  );
}

export const memory = new Hono<AppEnv>().get("/memory", unlessUnchanged, async (c) => {
  const { visit } = c.var;
  const { q: query, type, tag, id, superseded, cursor } = visit.query;
  const filter = { query, type, tags: tag && [tag], id, include_superseded: superseded };
  const found = await visit.call(memoryList, { ...filter, cursor, limit: ENTRIES_PER_PAGE });
  const actions = visit.may(memoryAdd) && (
    <OpensNew href={visit.to("memory/new")} blank="new-memory">
      Add to memory
    </OpensNew>
  );
  const dialogs = actions && (
    <BlankDialog id="new-memory">
      <NewMemory />
    </BlankDialog>
  );
  return page(
    c,
    { title: "Memory", actions, dialogs, live: true },
    <>
      <MemoryFilters />
      {found.entries.length > 0 ? (
        <ul class="panel entries" id="entries">
          {found.entries.map((entry) => (
            <Entry entry={entry} />
          ))}
        </ul>
      ) : (
        <Empty icon="memory" title={query || type || tag ? "Nothing matches" : "Nothing is remembered yet"}>
          <p>Add a decision or a convention, and every agent will see it when it catches up.</p>
        </Empty>
      )}
      {found.cursor && <More href={visit.here({ cursor: found.cursor })}>More</More>}
    </>,
  );
});
