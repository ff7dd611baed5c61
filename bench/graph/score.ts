/** Compares a tool's call edges with a compiler's, in terms that favour no tool's idea of a definition. */
import { groupBy } from "../../lib/model/lists.ts";

/** Where a name is declared. */
export interface Declaration {
  path: string;
  name: string;
  line: number;
}

/** One call, as the compiler sees it. */
export interface Call {
  path: string;
  /** The lines of the callee expression; tools differ in which of them they report. */
  lines: [first: number, last: number];
  name: string;
  /** Tells the enclosing named functions of a file apart. */
  caller: string;
  /** The declarations of the callee, if it is a definition in the repository. */
  targets: Declaration[];
  /** What is right too, but not demanded: the function that a local variable holds. */
  alternatives: Declaration[];
  /** False when the compiler does not know what is called. */
  known: boolean;
}

export interface Truth {
  paths: string[];
  calls: Call[];
  /** The names that are not called, each in the form of a call. */
  uses?: (Call & { of: string })[];
  /** Pairs of a method and one that it overrides or implements, at any distance. */
  overrides?: [Declaration, Declaration][];
}

export interface CallEdge {
  path: string;
  line: number;
  target: { path: string; name: string; start_line: number; end_line: number };
  resolved: boolean;
}

export interface Score {
  true_edges: number;
  edges: number;
  resolved_edges: number;
  /** Edges at calls that the compiler could not resolve. They count neither way. */
  unjudged: number;
  precision_resolved: number;
  precision_all: number;
  recall_resolved: number;
  recall_all: number;
}

export interface Mistakes {
  wrong: CallEdge[];
  /** Right, but only as a guess. */
  guessed: Call[];
  missed: Call[];
}

function declares({ target }: CallEdge, { path, name, line }: Declaration): boolean {
  const isNamed = target.name === name || name === "default";
  return target.path === path && isNamed && target.start_line <= line && line <= target.end_line;
}

/** A true edge is a pair of caller and callee, however many calls there are between them. */
function edgeKey({ path, caller, targets }: Call): string {
  return JSON.stringify([path, caller, targets[0]]);
}

function ratio(part: number, whole: number): number {
  return Number((part / whole).toFixed(3));
}

export function score(truth: Truth, found: CallEdge[]): Score & { mistakes: Mistakes } {
  const callsAt = new Map<string, Call[]>();
  for (const call of truth.calls) {
    for (let line = call.lines[0]; line <= call.lines[1]; line++) {
      callsAt.set(`${call.path}:${line}`, [...(callsAt.get(`${call.path}:${line}`) ?? []), call]);
    }
  }
  const paths = new Set(truth.paths);
  const judged = found
    .filter(({ path, target }) => paths.has(path) && paths.has(target.path))
    .map((edge) => {
      const calls = callsAt.get(`${edge.path}:${edge.line}`) ?? [];
      const right = calls.filter((call) =>
        [...call.targets, ...call.alternatives].some((each) => declares(edge, each)),
      );
      const isOpen = right.length === 0 && calls.some(({ known, name }) => !known && name === edge.target.name);
      return { edge, right, isOpen };
    });

  const demanded = new Map(
    truth.calls.filter(({ targets }) => targets.length > 0).map((call) => [edgeKey(call), call]),
  );
  const covered = (some: typeof judged): Set<string> =>
    new Set(some.flatMap(({ right }) => right.map(edgeKey)).filter((key) => demanded.has(key)));
  const precision = (some: typeof judged): number =>
    ratio(some.filter(({ right }) => right.length > 0).length, some.filter(({ isOpen }) => !isOpen).length);

  const resolved = judged.filter(({ edge }) => edge.resolved);
  const [sure, all] = [covered(resolved), covered(judged)];
  return {
    true_edges: demanded.size,
    edges: judged.length,
    resolved_edges: resolved.length,
    unjudged: judged.filter(({ isOpen }) => isOpen).length,
    precision_resolved: precision(resolved),
    precision_all: precision(judged),
    recall_resolved: ratio(sure.size, demanded.size),
    recall_all: ratio(all.size, demanded.size),
    mistakes: {
      wrong: judged.filter(({ right, isOpen }) => right.length === 0 && !isOpen).map(({ edge }) => edge),
      guessed: [...demanded].filter(([key]) => all.has(key) && !sure.has(key)).map(([, call]) => call),
      missed: [...demanded].filter(([key]) => !all.has(key)).map(([, call]) => call),
    },
  };
}

/** A dispatch edge is confirmed if its line calls a method that its target overrides. Not every compiler says. */
export function scoreDispatches(
  { paths, calls, overrides }: Truth,
  found: CallEdge[],
): { edges: number; confirmed?: number } {
  if (!overrides) return { edges: found.length };
  const overriders = groupBy(overrides, ([, base]) => JSON.stringify(base));
  const reachable = calls.map((call) => ({
    ...call,
    targets: call.targets.flatMap((base) => overriders.get(JSON.stringify(base)) ?? []).map(([method]) => method),
  }));
  const { edges, precision_all } = score({ paths, calls: reachable }, found);
  return { edges, confirmed: precision_all };
}

/** The recall of `references` edges, for each kind of use. */
export function scoreUses({ paths, uses = [] }: Truth, found: CallEdge[]): Record<string, number> {
  const kinds = [...groupBy(uses, ({ of }) => of)];
  return Object.fromEntries(kinds.map(([kind, calls]) => [kind, score({ paths, calls }, found).recall_all]));
}
