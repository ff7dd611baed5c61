import type { LoadedFiles } from "./loaded-files.ts";

interface Entry<Answer> {
  answer: Answer;
  /** Set if a file was missing: the run in which it was. */
  provisionalIn?: number;
}

/** Remembers an answer for good if all that it needed was loaded, and otherwise until the computation runs again. */
export class Memo<Key, Answer> {
  readonly #entries = new Map<Key, Entry<Answer>>();

  constructor(private readonly loaded: LoadedFiles) {}

  get(key: Key, compute: () => Answer): Answer {
    const { loaded } = this;
    const entry = this.#entries.get(key);
    if (entry && (entry.provisionalIn ?? loaded.run) === loaded.run) {
      // Whatever builds on a provisional answer is provisional too.
      if (entry.provisionalIn !== undefined) loaded.misses++;
      return entry.answer;
    }
    if (!entry) loaded.cache.countEntries(1);
    const misses = loaded.misses;
    const answer = compute();
    this.#entries.set(key, { answer, provisionalIn: loaded.misses > misses ? loaded.run : undefined });
    return answer;
  }
}
