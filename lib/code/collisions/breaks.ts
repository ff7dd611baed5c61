/** Where two pieces of work merge cleanly and then fail, because one uses what the other has changed. */
import { LRUCache } from "lru-cache";
import { compare } from "../changes/compare.ts";
import { type DanglingPlace, type Edit, findDangling } from "../changes/dangling.ts";
import { pathsOf } from "../changes/files.ts";
import type { Clash } from "./same-file.ts";
import type { TeamWork, Work, WorkFile } from "./team-work.ts";

/** Each resolves names on both sides. The next call goes on from there. */
const CHECKS_PER_CALL = 24;
const CACHED_CHECKS = 2000;

/** Snapshots never change, so neither does what one breaks of another. */
const known = new LRUCache<string, DanglingPlace[]>({ max: CACHED_CHECKS });

interface Names {
  unsettled: Set<string>;
  used: Set<string>;
}

export const isCode = ({ before, after }: WorkFile): boolean => (after ?? before)?.kind === "code";

/** Finds the uses that one side adds and the other breaks. The code of both must have been read. */
export class BreakFinder {
  readonly #names = new Map<WorkFile[], Names>();
  readonly #edits = new Map<string, Promise<Edit>>();
  #checksLeft = CHECKS_PER_CALL;

  constructor(private readonly team: TeamWork) {}

  async between(changer: Work, user: Work): Promise<Clash[]> {
    const { unsettled } = this.#namesOf(changer);
    const used = unsettled.size > 0 ? this.#namesOf(user).used : undefined;
    if (!used || ![...unsettled].some((name) => used.has(name))) return [];
    const isOpenIn = ({ files }: Work, path: string): boolean =>
      files.some((file) => pathsOf(file).includes(path) && this.team.isOpen(file));
    return (await this.#check(changer, user))
      .filter(({ source_path }) => isOpenIn(user, source_path))
      .map(({ source_path, line, name, reason, detail, confidence, definition }) => ({
        kind: "breaks",
        ...(definition ?? { source_path }),
        reason,
        confidence,
        detail: `\`${name}\` ${detail}`,
        use: { ref: user.ref.name, source_path, line },
      }));
  }

  #namesOf({ files }: Work): Names {
    const edits = this.#names.has(files) ? [] : files.filter(isCode).flatMap((file) => this.team.pending(file) ?? []);
    const names = this.#names.get(files) ?? {
      unsettled: new Set(edits.flatMap(({ unsettledNames }) => unsettledNames)),
      used: new Set(edits.flatMap(({ addedWords }) => addedWords)),
    };
    this.#names.set(files, names);
    return names;
  }

  async #check(changer: Work, user: Work): Promise<DanglingPlace[]> {
    const key = [changer, user].map(keyOf).join(" ");
    const earlier = known.get(key);
    if (earlier) return earlier;
    if (this.#checksLeft-- <= 0) {
      this.team.markPartial();
      return [];
    }
    const [edit, other] = await Promise.all([this.#editOf(changer), this.#editOf(user)]);
    const { places } = await findDangling(this.team.stores, edit, other);
    known.set(key, places);
    return places;
  }

  #editOf(work: Work): Promise<Edit> {
    const { fork: before, ref: after } = work;
    const edit =
      this.#edits.get(keyOf(work)) ??
      compare(this.team.stores.changes, before, after).then((comparison) => ({ before, after, comparison }));
    this.#edits.set(keyOf(work), edit);
    return edit;
  }
}

const keyOf = ({ fork, ref }: Work): string => `${fork.stamp} ${ref.stamp}`;
