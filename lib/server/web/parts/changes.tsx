import { raw } from "hono/html";
import type { Diff } from "../diff.ts";
import type { Html } from "./html.ts";

const STYLES: Record<string, string> = { added: "good", removed: "bad", changed: "warn", renamed: "holder" };
const SIGNS = { added: "+", removed: "−", kept: " " };

export function ChangeTag({ change }: { change: string }): Html {
  return <span class={`tag ${STYLES[change] ?? ""}`}>{change}</span>;
}

export function DiffView({ diff: { hunks } }: { diff: Diff }): Html {
  return (
    <div class="diff">
      {hunks.map((hunk) => (
        <div>
          {hunk.map(({ change, number, html }) => (
            <div class={`line ${change}`}>
              <span>{number}</span>
              <span class="sign">{SIGNS[change]}</span>
              <code>{raw(html)}</code>
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
