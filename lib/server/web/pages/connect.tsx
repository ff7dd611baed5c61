import { Hono } from "hono";
import { stringify as stringifyToml } from "smol-toml";
import type { AppEnv } from "../../http/env.ts";
import {
  AGENT_CLIENTS,
  type AgentClient,
  mcpEndpoint,
  SERVER_NAME,
  TOKEN_VARIABLE,
} from "../../mcp/client-settings.ts";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Copyable, Tab } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

type Props = { origin: string; isHosted: boolean };

function settingsFile({ format, table, settings }: AgentClient, endpoint: string | undefined): string {
  const content = { [table]: { [SERVER_NAME]: settings(endpoint) } };
  return format === "toml" ? stringifyToml(content).trim() : JSON.stringify(content, null, 2);
}

function Token({ origin, isHosted }: Props): Html {
  return (
    <li class="stack">
      <h2>Give the agent a token</h2>
      <p class="muted">
        A member's token lets it search, claim tasks and remember.{" "}
        {useVisit().managesAccounts ? <a href="/admin/tokens">Make one</a> : "Ask an admin for one"}
        {isHosted ? ", and put it in the agent's environment." : ", and paste it when this command asks."} No settings
        below hold it, so they are safe to commit.
      </p>
      <Copyable label="the command" text={isHosted ? `export ${TOKEN_VARIABLE}=khv_…` : `kairos login ${origin}`} />
    </li>
  );
}

function Server({ origin, isHosted }: Props): Html {
  const { project, query } = useVisit();
  const endpoint = isHosted ? mcpEndpoint(origin, project) : undefined;
  const chosen = query.client ?? AGENT_CLIENTS[0]?.name;
  const client = AGENT_CLIENTS.find(({ name }) => name === chosen);
  const init = `kairos init --agents${isHosted ? " --hosted" : ""} --url ${origin} --project ${project}`;
  return (
    <li class="stack">
      <h2>Add the server</h2>
      <p class="muted">
        In the repository, this writes the settings for every client, and instructions in AGENTS.md.{" "}
        {!isHosted && "Uncommitted work goes to your personal ref, which everyone who can read the project can see."}
      </p>
      <Copyable label="the set-up command" text={isHosted ? init : `${init}\nkairos ingest`} />
      <nav class="tabs" aria-label="Clients">
        {[...AGENT_CLIENTS.map(({ name }) => name), "Other"].map((name) => (
          <Tab query={{ client: name }} current={name === chosen}>
            {name}
          </Tab>
        ))}
      </nav>
      <p class="muted">
        {client && ["These are the settings in ", <code>{client.file}</code>, "."]}
        {!client &&
          isHosted && ["Use Streamable HTTP, with the header ", <code>{"Authorization: Bearer <token>"}</code>, "."]}
        {!client && !isHosted && "Have the client run this in the repository, and speak MCP over stdio."}
      </p>
      <Copyable
        label="the settings"
        text={client ? settingsFile(client, endpoint) : (endpoint ?? "kairos mcp --reply text")}
      />
    </li>
  );
}

export const connect = new Hono<AppEnv>().get("/connect", (c) => {
  const { visit, origin } = c.var;
  const isHosted = visit.query.agent === "hosted";
  return page(
    c,
    { title: "Connect an agent" },
    <div class="stack narrow">
      <nav class="tabs" aria-label="Where the agent runs">
        <Tab query={{ agent: "" }} current={!isHosted}>
          In a checkout (sees its own edits)
        </Tab>
        <Tab query={{ agent: "hosted" }} current={isHosted}>
          Hosted (no checkout)
        </Tab>
      </nav>
      <ol class="steps">
        <Token origin={origin} isHosted={isHosted} />
        <Server origin={origin} isHosted={isHosted} />
        <li class="stack">
          <h2>Try it</h2>
          <p class="muted">
            Ask the agent this, and watch its task appear on <a href={visit.to("board")}>the board</a>.
          </p>
          <Copyable label="the prompt" text="Catch up with Kairos, then add a task for the next thing worth doing." />
        </li>
      </ol>
    </div>,
  );
});
