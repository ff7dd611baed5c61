/**
 * The uses that an edit broke. `suspects` names what the edit took away or reshaped, `sites` finds where those names
 * stand, `meaning` reads each place on both sides of the edit, and `judge` compares the two readings.
 */
import type { DanglingReason } from "../../model/changes.ts";
import type { Confidence, GraphStore } from "../../model/graph.ts";
import { comparePaths } from "../../model/paths.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import type { Node } from "../graph/nodes.ts";
import type { GrepStores } from "../grep/selection.ts";
import type { Comparison } from "./compare.ts";
import { placeOf } from "./definitions.ts";
import { findDuties } from "./duties.ts";
import { type Edit, type EditedCode, type Graphs, ROUND_TRIPS, readEditedCode } from "./edit.ts";
import type { Finding } from "./finding.ts";
import { Judge } from "./judge.ts";
import { DutyJudge } from "./judge-duties.ts";
import { type Latest, MeaningReader } from "./meaning.ts";
import { findCandidates, type Site, sitesOfEdited, sitesToCheck, unchangedSite } from "./sites.ts";
import { findSuspects, type Suspects } from "./suspects.ts";
import { describeGaps, type Gaps } from "./unchecked.ts";
import { findUnrecorded } from "./unrecorded.ts";

export type { Edit };

export interface DanglingPlace {
  source_path: string;
  line: number;
  /** The name that is used, or the path of a file that is imported. */
  name: string;
  reason: DanglingReason;
  /** `resolved` is broken for sure, and `by_name` may be. */
  confidence: Confidence;
  /** What is wrong, in names alone. It completes a sentence that starts with `name`. */
  detail: string;
  /** The qualified name of the definition around the line, or else the file's path. */
  user: string;
  /** What the use meant. */
  definition?: { source_path: string; qualified_name: string };
}

export interface Breakage {
  /** The sure ones first, and then by path and line. */
  places: DanglingPlace[];
  /** What could not be judged, as sentences. */
  unchecked: string[];
}

interface Stores extends GrepStores {
  graph: GraphStore;
}

function graphsOf({ graph }: Stores, { before, after }: Edit): Graphs {
  return { before: new CodeGraph(graph, before), after: new CodeGraph(graph, after) };
}

/** Reads the sites in both graphs, and the duties of implementations in the earlier and then in the later. */
async function check(
  graphs: Graphs,
  code: EditedCode,
  sites: Site[],
  merge?: { latest: Latest; owns(node: Node): boolean },
): Promise<Pick<Gaps, "findings" | "possibleOverrides" | "isSettled">> {
  const edited = new Set(code.fates.map(({ before }) => before.name));
  const [earlier, later] = await Promise.all([
    graphs.before.solve(ROUND_TRIPS, (resolver) => {
      const reader = new MeaningReader(resolver, edited);
      return { meanings: sites.map(({ was }) => was && reader.read(was)), duties: findDuties(resolver, code) };
    }),
    graphs.after.solve(ROUND_TRIPS, (resolver) => {
      const reader = new MeaningReader(resolver, edited, merge?.latest);
      return sites.map(({ now }) => reader.read(now));
    }),
  ]);
  const judge = new Judge(code);
  const ofUses = sites.flatMap((site, at): Finding[] => {
    const [now, was] = [later.result[at], earlier.result.meanings[at]];
    if (!now || now.isPartial || was?.isPartial) return [];
    const evidence = { code, file: site.now.file, now, was, isNew: site.isNew, isMerge: merge !== undefined };
    return [judge.judge(site, evidence) ?? []].flat();
  });
  const duties = earlier.result.duties.filter(({ method, type }) => {
    const implementer = method ?? type;
    return !merge || (implementer !== undefined && merge.owns(implementer));
  });
  const mismatches = await graphs.after.solve(ROUND_TRIPS, (resolver) =>
    duties.flatMap((duty) => new DutyJudge(resolver, code).judge(duty)),
  );
  return {
    findings: [...ofUses, ...(mismatches.settled ? mismatches.result : [])],
    possibleOverrides: duties.flatMap((duty) => (duty.kind === "possible" ? duty.method : [])),
    isSettled: earlier.settled && later.settled && mismatches.settled,
  };
}

async function checkEdit(stores: Stores, edit: Edit): Promise<Gaps> {
  const graphs = graphsOf(stores, edit);
  const code = await readEditedCode(graphs, edit.comparison);
  const suspects = await graphs.before.solve(ROUND_TRIPS, (resolver) => findSuspects(resolver, code));
  const candidates = await graphs.after.solve(ROUND_TRIPS, (resolver) =>
    findCandidates(resolver, code, suspects.result),
  );
  const [checked, unrecorded] = await Promise.all([
    check(graphs, code, sitesToCheck(code, candidates.result)),
    findUnrecorded(stores, graphs.after, code),
  ]);
  return {
    ...checked,
    code,
    findings: [...checked.findings, ...unrecorded.findings],
    cut: [...candidates.result.cut, ...unrecorded.cut],
    isSettled: checked.isSettled && suspects.settled && candidates.settled,
  };
}

/** The words on the lines that one side of a comparison has and the other lacks. */
function wordsOnlyIn({ files, sources }: Comparison, side: "before" | "after"): Set<string> {
  const lines = files.flatMap(({ before, after, change }) => {
    const [own, other] = side === "before" ? [before, after] : [after, before];
    const kept = new Set(change === "changed" ? sources.get(other?.version ?? 0)?.lines : []);
    const differing = (sources.get(own?.version ?? 0)?.lines ?? []).filter((line) => !kept.has(line));
    return change === "changed" ? differing : [own?.path ?? "", ...differing];
  });
  return new Set(lines.join("\n").match(/[\p{L}\p{N}_$]+/gu));
}

/** A test that needs no read, since most pairs of edits have nothing to do with each other. */
function mayMeet(edit: Comparison, other: Comparison): boolean {
  const written = wordsOnlyIn(other, "after");
  const names = edit.definitions.flatMap((change) => placeOf(change).span.qualified_name.split("."));
  return [...names, ...wordsOnlyIn(edit, "before")].some((word) => written.has(word));
}

/** The uses that `other` adds, of whatever is suspect. */
function addedSites(other: EditedCode, { names, local, modules }: Suspects): Site[] {
  const suspect = new Set([...names.keys(), ...local.map(({ name }) => name)]);
  return other.files.flatMap(({ before, after }) => {
    if (!after) return [];
    const aliases = after.imports.filter(
      ({ name = "" }) => suspect.has(name) || (modules.size > 0 && name === "default"),
    );
    const isSuspect = (name: string): boolean => suspect.has(name) || aliases.some(({ alias }) => alias === name);
    return sitesOfEdited(other, after, before)
      .filter(
        ({ isNew, now }) =>
          isNew && (now.use ? isSuspect(now.use.name) : modules.size > 0 || isSuspect(now.stated.name ?? "")),
      )
      .map(({ now, line }) => unchangedSite(now, line));
  });
}

async function checkMerge(stores: Stores, edit: Edit, other: Edit): Promise<Gaps> {
  const [ours, theirs] = [graphsOf(stores, edit), graphsOf(stores, other)];
  const [code, otherCode] = await Promise.all([
    readEditedCode(ours, edit.comparison),
    readEditedCode(theirs, other.comparison),
  ]);
  const suspects = await ours.before.solve(ROUND_TRIPS, (resolver) => findSuspects(resolver, code));
  // Where both have edited a file, a use in it leads to the other's version of its definitions.
  const latest: Latest = (node) => {
    if (otherCode.fileThatIs(node.file.path)?.after !== node.file || node.kind === "file") return node;
    const successor = code.successorOf(node);
    return successor?.name === node.name ? successor : undefined;
  };
  const owns = (node: Node): boolean => otherCode.added.has(node);
  const sites = addedSites(otherCode, suspects.result);
  const { findings, isSettled } = await check({ before: theirs.after, after: ours.after }, code, sites, {
    latest,
    owns,
  });
  // What the other has added or reshaped itself is missing from this side for that reason alone.
  const addedIds = new Set([...otherCode.added].map(({ id }) => id));
  const isTheirs = ({ definition }: Finding): boolean =>
    definition !== undefined &&
    (addedIds.has(definition.id) ||
      otherCode.fates.some(
        ({ after, change }) => after?.id === definition.id && (change.change !== "changed" || !code.fateOf(definition)),
      ));
  return {
    code,
    findings: findings.filter((each) => !isTheirs(each)),
    cut: [],
    possibleOverrides: [],
    isSettled: isSettled && suspects.settled,
  };
}

function placesOf(findings: Finding[]): DanglingPlace[] {
  const doubt = ({ certainty }: Finding): number => Number(certainty !== "sure");
  const listed = findings
    .filter(({ certainty }) => certainty !== "remote")
    .sort((a, b) => doubt(a) - doubt(b) || comparePaths(a.file.path, b.file.path) || a.line - b.line);
  const places = new Map<string, DanglingPlace>();
  for (const { file, line, name, reason, certainty, detail, user, definition } of listed) {
    const key = `${file.path} ${line} ${name}`;
    if (places.has(key)) continue;
    const confidence = certainty === "sure" ? "resolved" : "by_name";
    const meant = definition && { source_path: definition.file.path, qualified_name: definition.label };
    places.set(key, {
      source_path: file.path,
      line,
      name,
      reason,
      confidence,
      detail,
      user: user.label,
      definition: meant,
    });
  }
  return [...places.values()];
}

/**
 * What `edit` has broken in its own code. With `other`, what it would break of the uses that `other` adds, were the two
 * merged; those places are in the other's files.
 */
export async function findDangling(stores: Stores, edit: Edit, other?: Edit): Promise<Breakage> {
  if (edit.comparison.files.length === 0 || (other && !mayMeet(edit.comparison, other.comparison))) {
    return { places: [], unchecked: [] };
  }
  const gaps = await (other ? checkMerge(stores, edit, other) : checkEdit(stores, edit));
  return { places: placesOf(gaps.findings), unchecked: describeGaps(gaps) };
}
