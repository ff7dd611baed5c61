import type { CollisionKind, CollisionPlace } from "../../../model/changes.ts";
import { useVisit } from "../visit.ts";
import type { Html, Wrapping } from "./html.ts";

const KINDS: Record<CollisionKind, { label: string; style: string; meaning: string }> = {
  conflict: { label: "Conflict", style: "bad", meaning: "Git would not merge them." },
  breaks: { label: "Breaks", style: "bad", meaning: "Git would merge them, and the result would not work." },
  same_definition: { label: "Same definition", style: "warn", meaning: "Both change it, and git would merge them." },
};

const REASONS: Record<string, string> = {
  removed: "removes it",
  renamed: "renames it",
  moved: "moves it",
  signature: "gives it another signature",
};

/** Where refs collide. `on` is the side whose changes it leads to, and the children name the sides. */
export function CollisionRow({ place, on, children }: Wrapping<{ place: CollisionPlace; on?: string }>): Html {
  const visit = useVisit();
  const { kind, source_path: path, qualified_name, reason = "", use } = place;
  const { label, style, meaning } = KINDS[kind];
  return (
    <li>
      <p>
        <span class={`tag ${style}`}>{label}</span>{" "}
        <a href={visit.to("changes", { ref: on, path })}>
          {qualified_name && <strong class="mono">{qualified_name} </strong>}
          <span class="muted">{path}</span>
        </a>
      </p>
      <p class="muted">
        {use
          ? [
              `One side ${REASONS[reason] ?? "changes it"}, and the other newly uses it at `,
              <a href={visit.to("changes", { ref: use.ref, path: use.source_path })}>
                {`${use.source_path}:${use.line}`}
              </a>,
              ".",
            ]
          : meaning}
      </p>
      <div class="marks">{children}</div>
    </li>
  );
}

export function RefLink({ name }: { name: string }): Html {
  return (
    <a class="tag" href={useVisit().to("changes", { ref: name })}>
      <span class="clip">{name}</span>
    </a>
  );
}

/** A collision among the team's refs, seen from no side. */
export function teamCollision({ refs, ...place }: CollisionPlace & { refs: string[] }): Html {
  return (
    <CollisionRow place={place} on={refs.find((ref) => ref !== place.use?.ref)}>
      {refs.map((name) => (
        <RefLink name={name} />
      ))}
    </CollisionRow>
  );
}
