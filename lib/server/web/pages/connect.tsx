import { Hono } from "hono";
import { stringify as stringifyToml } from "smol-toml";
import { kanbanCreate } from "../../../tools/board/kanban-create.ts";
import { oauthIssuer } from "../../auth/oauth.ts";
import type { AppEnv } from "../../http/env.ts";
import {
  AGENT_CLIENTS,
  type AgentClient,
  mcpEndpoint,
  SERVER_NAME,
  TOKEN_VARIABLE,
} from "../../mcp/client-settings.ts";
import { GetTheCommand } from "../parts/getting-started.tsx";
import type { Html } from "../parts/html.ts";
import { page } from "../parts/layout.tsx";
import { Commands, Copyable, Tab } from "../parts/text.tsx";
import { useVisit } from "../visit.ts";

type Props = { origin: string; isHosted: boolean };

function settingsFile({ format, table, settings }: AgentClient, endpoint: string | undefined): string {
  const content = { [table]: { [SERVER_NAME]: settings(endpoint) } };
  return format === "toml" ? stringifyToml(content).trim() : JSON.stringify(content, null, 2);
}

function Token({ origin, isHosted }: Props): Html {
  const { managesAccounts, caller } = useVisit();
  return (
    <li class="stack">
      <h2>Give the agent a token</h2>
      <p class="muted">
        {caller.role === "reader"
          ? "Your reader's token lets it search and read the board. To claim tasks it needs a member's."
          : "A member's token lets it search, claim tasks and remember."}{" "}
        {managesAccounts && [<a href="/admin/tokens">Make one</a>, ". "]}
        {isHosted ? "Put it in the agent's environment." : "Paste it when this command asks."} No settings below hold
        it, so they are safe to commit.
      </p>
      <Commands lines={[isHosted ? `export ${TOKEN_VARIABLE}=khv_…` : `kairos login ${origin}`]} />
    </li>
  );
}

function Server({ origin, isHosted }: Props): Html {
  const { project, query, caller } = useVisit();
  const endpoint = isHosted ? mcpEndpoint(origin, project) : undefined;
  const chosen = query.client ?? AGENT_CLIENTS[0]?.name;
  const client = AGENT_CLIENTS.find(({ name }) => name === chosen);
  const flags = [client && `--agents --clients ${client.id}`, client && isHosted && "--hosted"].filter(Boolean);
  const init = ["kairos init", ...flags, `--url ${origin} --project ${project}`].join(" ");
  const edits =
    caller.role === "reader"
      ? "With a reader's token nothing is sent, so answers do not follow your edits."
      : "Your uncommitted work goes to your personal ref. Others see its paths and names, and admins its text.";
  return (
    <li class="stack">
      <h2>Add the server</h2>
      <nav class="tabs" aria-label="Clients">
        {[...AGENT_CLIENTS.map(({ name }) => name), "Other"].map((name) => (
          <Tab query={{ client: name }} current={name === chosen}>
            {name}
          </Tab>
        ))}
      </nav>
      <p class="muted">Run this in your checkout of the repository. {!isHosted && edits}</p>
      <Commands lines={[init]} />
      <p class="muted">
        {client && ["It writes instructions for the agent, and these settings in ", <code>{client.file}</code>, "."]}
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

function SignInThroughIssuer({ origin }: { origin: string }): Html {
  return (
    <li class="stack">
      <h2>Add the server, and sign in</h2>
      <p class="muted">
        Give your client this address and no header. It sends you to your team's sign-in. An admin must have added you
        as a member.
      </p>
      <Copyable label="the address" text={mcpEndpoint(origin, useVisit().project)} />
    </li>
  );
}

function Trial(): Html {
  const visit = useVisit();
  const mayWrite = visit.may(kanbanCreate);
  const prompt = mayWrite ? "add a task for the next thing worth doing" : "tell me what is in progress";
  return (
    <li class="stack">
      <h2>Try it</h2>
      <p class="muted">
        Ask the agent this, and {mayWrite ? "watch its task appear on" : "compare its answer with"}{" "}
        <a href={visit.to("board")}>the board</a>.
      </p>
      <Copyable label="the prompt" text={`Catch up with Kairos, then ${prompt}.`} />
    </li>
  );
}

export const connect = new Hono<AppEnv>().get("/connect", (c) => {
  const { visit, origin, env } = c.var;
  const hasIssuer = Boolean(oauthIssuer(env));
  const isHosted = visit.query.agent === "hosted";
  const isOAuth = hasIssuer && visit.query.agent === "oauth";
  return page(
    c,
    { title: "Connect an agent" },
    <div class="stack narrow">
      <nav class="tabs" aria-label="Where the agent runs">
        <Tab query={{ agent: "" }} current={!isHosted && !isOAuth}>
          In a checkout (sees its own edits)
        </Tab>
        <Tab query={{ agent: "hosted" }} current={isHosted}>
          Hosted (no checkout)
        </Tab>
        {hasIssuer && (
          <Tab query={{ agent: "oauth" }} current={isOAuth}>
            With OAuth (no token)
          </Tab>
        )}
      </nav>
      <ol class="steps">
        {isOAuth ? (
          <SignInThroughIssuer origin={origin} />
        ) : (
          <>
            <li class="stack">
              <h2>Get the command</h2>
              <GetTheCommand />
            </li>
            <Token origin={origin} isHosted={isHosted} />
            <Server origin={origin} isHosted={isHosted} />
          </>
        )}
        <Trial />
      </ol>
    </div>,
  );
});
