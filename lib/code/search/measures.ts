import { type FileRole, roleOf } from "../../model/file-roles.ts";
import type { NamedDefinition } from "../../model/search.ts";
import { CALLABLE_KINDS, TYPE_KINDS } from "../../model/structure.ts";
import { asksFor } from "./asked-roles.ts";
import { symbolsOf } from "./document.ts";
import type { CandidateFile, Evidence } from "./evidence.ts";
import { likeness, type Word, wordsOfPath } from "./file-name.ts";
import { STOP_WORDS } from "./matches.ts";
import type { Plan, Probe } from "./plan.ts";
import { type Signals, sum } from "./signals.ts";
import { identifiersOf, tokenize, wholeOf } from "./tokenizer.ts";

/** Measures the signals that `signals.ts` names and weighs. */

/** A word that no file has can still match a name in part, but should not drown the others. */
const ABSENT_WORD_WORTH = 0.3;
/** As BM25's k1 and b, with spans for occurrences. */
const SPREAD_SATURATION = 1.5;
const SPREAD_SIZE_EFFECT = 0.6;
/** Beyond this a file is no likelier for being larger. */
const LARGE_FILE_BYTES = 150_000;
const SMALL_FILE_BYTES = 1000;
const DEEP_FOLDERS = 3;
/** The fourth word of a query counts about half as much as the first. */
const LATER_WORD_DECAY = 0.3;
/** Prose has more of a question's words than the code that it describes. */
const DOCUMENT_SETBACK = 1.4;
const LONG_DEFINITION_LINES = 200;
/** The part of `exact_name` for a heading or key, which yields to a definition in code. */
const NAME_OUTSIDE_CODE = 0.25;
/** The same for a name typed as separate words, which may not be meant as one. */
const NAME_IN_WORDS = 0.05;
/** What a word of the query is worth in the name of a definition's class, against its own name. */
const OWNER_WORTH = 0.7;
/** Whoever describes code in words is after what does the work, more than a field or type that is named for it. */
const KINDS_WITH_BEHAVIOUR: ReadonlySet<string> = new Set([...CALLABLE_KINDS, "class", "struct"]);
const DECLARATION_WORTH = 0.25;
/** What tells apart the definitions that share a name. */
const MARKS = { spelling: 0.3, owner: 0.3, source: 0.2, type: 0.1, length: 0.1, topLevel: 0.025 };

/** A probe with its part of the query: the shares of each type of probe add up to 1, and rare words have more. */
export interface WeighedProbe extends Probe, Word {
  share: number;
}

export function weighProbes({ probes, spellings }: Plan, { findings, fileCount }: Evidence): WeighedProbe[] {
  const worths = probes.map((probe) => {
    if (probe.type === "run") return 1;
    const having = findings[probes.findIndex(({ token }) => token === probe.token)]?.fileCount ?? 0;
    return Math.log(1 + (2 * fileCount) / Math.max(1, having)) * (having > 0 ? 1 : ABSENT_WORD_WORTH);
  });
  return probes.map((probe, index) => ({
    ...probe,
    stem: probe.token,
    spelling: spellings.get(probe.token) ?? probe.token,
    share: (worths[index] ?? 0) / sum(worths.filter((_, other) => probes[other]?.type === probe.type)),
  }));
}

/** From 0 at `low` to 1 at `high`, by ratio. */
function scale(value: number, low: number, high: number): number {
  return Math.log(Math.min(Math.max(value, low), high) / low) / Math.log(high / low);
}

function measureRole(role: FileRole, query: string): Signals {
  return asksFor(role, query) ? { asked_for: 1 } : { supporting_file: role === "document" ? DOCUMENT_SETBACK : 1 };
}

/** Gives the measure of a candidate file, from the number of its spans that have each probe. */
export function fileMeasurer(
  plan: Plan,
  probes: WeighedProbe[],
  files: CandidateFile[],
): (file: CandidateFile, spanCounts: number[]) => Signals {
  const bestText = Math.max(Number.MIN_VALUE, ...files.map((file) => file.text_score));
  const meanSize = sum(files.map((file) => file.size_bytes)) / files.length;
  const depthOf = (file: CandidateFile): number => file.path.split("/").length;
  const leastDepth = Math.min(...files.map(depthOf));
  const words = probes.filter((probe) => probe.type === "word");

  return (file, spanCounts) => {
    const over = (type: Probe["type"], measure: (spans: number) => number): number =>
      sum(probes.map((probe, index) => (probe.type === type ? probe.share * measure(spanCounts[index] ?? 0) : 0)));
    const half = SPREAD_SATURATION * (1 + SPREAD_SIZE_EFFECT * (file.size_bytes / meanSize - 1));
    const { name, folders } = wordsOfPath(file.path);
    const inName = (word: Word): number => Math.max(0, ...name.map((part) => likeness(word, part)));
    const inFolders = words.filter((word) => !inName(word) && folders.includes(word.stem));
    const fitting = name.filter((part) => words.some((word) => likeness(word, part) > 0));
    const fit = fitting.length / Math.max(1, name.length);
    const role = roleOf(file);
    return {
      file_text: file.text_score / bestText,
      file_spread: over("word", (spans) => spans / (spans + half)),
      file_runs: over("run", Math.sign),
      file_name: fit * Math.max(0, ...words.map((word, place) => inName(word) / (1 + place * LATER_WORD_DECAY))),

      folder: sum(inFolders.map((word) => word.share)),
      file_size: scale(file.size_bytes, SMALL_FILE_BYTES, LARGE_FILE_BYTES),
      depth: Math.min(1, (depthOf(file) - leastDepth) / DEEP_FOLDERS),
      ...(role && measureRole(role, plan.text)),
    };
  };
}

/** High only when the name has most of the query and little else. A word in the name of its owner counts too. */
export function nameFit(probes: WeighedProbe[], { kind, name, qualified_name }: NamedDefinition): number {
  // A test's name is its title, and is about other code.
  if (kind === "test") return 0;
  const own = tokenize(name).words.filter((word) => !STOP_WORDS.has(word));
  const owner = tokenize(identifiersOf(qualified_name.slice(0, -name.length)).at(-1) ?? "").words;
  const words = probes.filter(({ type }) => type === "word");
  const worthOf = ({ token, share }: WeighedProbe): number =>
    share * (own.includes(token) ? 1 : OWNER_WORTH * Number(owner.includes(token)));
  const ofQuery = sum(words.map(worthOf));
  const ofName = own.filter((word) => words.some(({ token }) => token === word)).length / Math.max(1, own.length);
  return ofQuery ** 2 * ofName * (KINDS_WITH_BEHAVIOUR.has(kind) ? 1 : DECLARATION_WORTH);
}

/** Measures a definition that the index found under a name or some words of the query. */
export function measureDefinition(plan: Plan, definition: NamedDefinition, file: CandidateFile): Signals {
  const { symbol } = plan;
  if (!symbol || file.kind !== "code") {
    const isAll = [definition.name, definition.qualified_name].map(wholeOf).includes(wholeOf(plan.text));
    if (isAll) return { exact_name: symbol ? NAME_OUTSIDE_CODE : NAME_IN_WORDS };
    return { mentioned_name: Number(file.kind === "code" && plan.mentions.includes(wholeOf(definition.name))) };
  }
  if (!symbolsOf(definition).some((token) => plan.askedNames.includes(token))) return {};
  // In `json.loads` the owner is a module. In `cart.py` there is no owner, and a function `py` is not meant.
  const place = new Set(identifiersOf(`${file.path} ${definition.qualified_name}`).map(wholeOf));
  const [name = "", owner] = symbol.toReversed();
  const isOwned = owner === undefined || place.has(wholeOf(owner));
  if (!isOwned && wholeOf(definition.name) !== wholeOf(plan.text)) return { mentioned_name: 1 };

  const own = identifiersOf(definition.qualified_name);
  const marks = [
    MARKS.spelling * Number(own.at(-1) === name),
    MARKS.owner * Number(owner !== undefined && own.at(-2) === owner),
    MARKS.source * Number(roleOf(file) === undefined),
    MARKS.type * Number((TYPE_KINDS as ReadonlySet<string>).has(definition.kind)),
    MARKS.length * scale(definition.lines, 1, LONG_DEFINITION_LINES),
    MARKS.topLevel * Number(own.length === 1),
  ];
  return { exact_name: 1, best_definition: sum(marks) };
}
