import type { GraphCacheScope, GraphStore } from "../../model/graph.ts";
import type { View } from "../../model/view.ts";
import { FileCache } from "./file-cache.ts";
import { LoadedFiles, type Missing } from "./loaded-files.ts";
import { Resolver } from "./resolver.ts";

/** JSON grows on its way through the database's protocol, which stops at 10 MB a reply. */
const MAX_BYTES_PER_ROUND = 5_000_000;
/** Where a round trip is free, there may be more than any real chain of imports and types needs. */
const MAX_LOCAL_ROUNDS = 60;

/**
 * What a process remembers of one database. Remembered answers point into the files, so nothing is evicted by itself:
 * a cache that has grown too large is replaced, and the questions that are still running keep the old one.
 */
class DatabaseCache {
  readonly usage = { bytes: 0 };
  readonly #projects = new Map<number, FileCache>();
  readonly #snapshots = new Map<string, Resolver>();

  resolverOf({ project, stamp, unfinished }: View): Resolver {
    const files = this.#projects.get(project) ?? new FileCache(this.usage);
    this.#projects.set(project, files);
    // What an index answered before it was whole must not be remembered.
    if (unfinished.includes("names")) return new Resolver(new LoadedFiles(files));
    const resolver = this.#snapshots.get(stamp) ?? new Resolver(new LoadedFiles(files));
    this.#snapshots.set(stamp, resolver);
    return resolver;
  }
}

const caches = new WeakMap<GraphCacheScope, DatabaseCache>();

function cacheOf(scope: GraphCacheScope): DatabaseCache {
  const kept = caches.get(scope);
  const cache = kept && kept.usage.bytes <= scope.maxBytes / 2 ? kept : new DatabaseCache();
  caches.set(scope, cache);
  return cache;
}

export interface Solution<Result> {
  result: Result;
  /** False when the round trips or the memory ran out first, so that the result may lack something. */
  settled: boolean;
}

/** One request's way to the graph of a view. The nodes that it gives compare by identity. */
export class CodeGraph {
  readonly #resolver: Resolver;
  #bytesLeft: number;

  constructor(
    readonly store: GraphStore,
    readonly view: View,
  ) {
    this.#resolver = cacheOf(store.cacheScope).resolverOf(view);
    this.#bytesLeft = store.cacheScope.maxBytes;
  }

  /**
   * Runs `compute` on what is loaded, fetches what it missed, and runs it again, until it misses nothing. That takes
   * at most `roundTrips` over a network, and none if an earlier question has left all in the cache.
   */
  async solve<Result>(roundTrips: number, compute: (resolver: Resolver) => Result): Promise<Solution<Result>> {
    const resolver = this.#resolver;
    for (let roundsLeft = this.store.isLocal ? MAX_LOCAL_ROUNDS : roundTrips; ; roundsLeft--) {
      resolver.isLastRound = roundsLeft <= 0;
      const { result, missing } = resolver.loaded.attempt(() => compute(resolver));
      if (!missing || resolver.isLastRound) return { result, settled: !missing };
      // A file for which there is no room would be asked for for ever.
      if (!(await this.#fetch(missing))) roundsLeft = 1;
    }
  }

  /** Fetches, in one round trip, what `compute` misses. */
  async prefetch(compute: (resolver: Resolver) => void): Promise<void> {
    const { missing } = this.#resolver.loaded.attempt(() => compute(this.#resolver));
    if (missing) await this.#fetch(missing);
  }

  /** False if it brought nothing new. */
  async #fetch({ lookups, versions, mounts: lacksMounts }: Missing): Promise<boolean> {
    const { store, view } = this;
    const { loaded } = this.#resolver;
    const maxBytes = Math.min(MAX_BYTES_PER_ROUND, this.#bytesLeft);
    const [found, mounts] = await Promise.all([
      store.load(view, { lookups, versions, known: loaded.cache.versions, maxBytes }),
      lacksMounts ? store.mounts(view) : undefined,
    ]);
    loaded.receive(lookups, found, mounts);
    for (const { content, bytes } of found.files) if (content) this.#bytesLeft -= bytes;
    return lacksMounts || lookups.length > 0 || versions.some((version) => loaded.cache.get(version));
  }
}
