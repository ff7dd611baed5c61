/** Holds a question to a path, a well, a language or a kind, as early as each can be applied. */
import { type CodeStore, SPAN_KINDS } from "../../model/code.ts";
import type { FileSet } from "../../model/file-set.ts";
import { pathFilter } from "../../model/globs.ts";
import type { Match } from "../../model/search.ts";
import type { ListedFile, View } from "../../model/view.ts";
import type { Bounds, WellMember, WellStore } from "../../model/wells.ts";
import { allOf, anyOf, exactly, factToken, pathToken, placeToken } from "./matches.ts";
import { wholeOf } from "./tokenizer.ts";
import type { OutlinedSpan } from "./word-record.ts";

/** Each member is a term of every look-up. */
const MAX_NARROWING_MEMBERS = 16;
const WILDCARD = /[*?[{]/;

export interface SearchFilter {
  /** A span must lie within each of these. */
  within: Bounds[];
  language?: string;
  /** A kind of span or of file. */
  kind?: string;
}

export interface FilterStores {
  code: Pick<CodeStore, "fileSet">;
  wells: Pick<WellStore, "spans">;
}

const isPlain = ({ kind, id }: WellMember): boolean => kind === "path" || (kind === "glob" && !WILDCARD.test(id));

/** The folder and the extension that every file of a member has, as far as it spells them out. */
function matchesOf(member: WellMember): Match[] {
  if (member.kind === "span") return [];
  if (isPlain(member)) return member.id ? [exactly(placeToken(member.id))] : [];
  const names = member.id.split("/");
  const folder = names
    .slice(
      0,
      names.findIndex((name) => WILDCARD.test(name)),
    )
    .join("/");
  const extension = /\.([a-z]+)$/.exec(member.id)?.[1];
  return [folder && placeToken(folder), extension && pathToken(wholeOf(extension))].flatMap((token) =>
    token ? exactly(token) : [],
  );
}

function narrowingOf(bounds: Bounds): Match | undefined {
  const members = bounds.map(matchesOf);
  const isUseful = bounds.length > 0 && bounds.length <= MAX_NARROWING_MEMBERS && members.every(({ length }) => length);
  return isUseful ? anyOf(members.map(allOf)) : undefined;
}

/** What the index can tell of a filter, so that it applies before any list is cut. It may let through too much. */
export function narrowingsOf({ within, language, kind }: SearchFilter): Match[] {
  // A piece of a very large file has neither fact.
  const hasFact = (fact: "language" | "kind", value: string): Match =>
    anyOf([factToken(fact, value), factToken(fact)].map(exactly));
  return [
    ...within.flatMap((bounds) => narrowingOf(bounds) ?? []),
    ...(language ? [hasFact("language", language)] : []),
    ...(kind ? [hasFact("kind", kind)] : []),
  ];
}

/** The rest of a filter. */
export interface Admission {
  /** Where the narrowings let through more than the bounds do, the files within these. */
  files?: FileSet;
  admitsFile(file: ListedFile): boolean;
  /** Undefined when all spans of the file are admitted. */
  spanTestOf(file: ListedFile): ((span: OutlinedSpan) => boolean) | undefined;
}

export async function readAdmission(stores: FilterStores, view: View, filter: SearchFilter): Promise<Admission> {
  const { within, language, kind } = filter;
  const isNarrowedExactly = within.every((bounds) => bounds.every(isPlain) && narrowingOf(bounds));
  const [files, ...named] = await Promise.all([
    isNarrowedExactly ? undefined : stores.code.fileSet(view, { bounds: within }),
    ...within.map((bounds) => stores.wells.spans(view, bounds)),
  ]);
  const tests = within.map((bounds, at) => ({
    hasPath: pathFilter(bounds),
    spans: new Set(named[at]?.map(({ version, ordinal }) => `${version} ${ordinal}`)),
  }));
  const spanKind = SPAN_KINDS.find((each) => each === kind);
  return {
    files,
    admitsFile: (file) =>
      (!language || file.language === language) &&
      (!kind || spanKind !== undefined || file.kind === kind) &&
      tests.every(({ hasPath, spans }) => spans.size > 0 || hasPath(file.path)),
    spanTestOf({ path, version }) {
      const bySpan = tests.filter(({ hasPath }) => !hasPath(path));
      if (!spanKind && bySpan.length === 0) return undefined;
      return (span) =>
        span.kind === (spanKind ?? span.kind) && bySpan.every(({ spans }) => spans.has(`${version} ${span.ordinal}`));
    },
  };
}
