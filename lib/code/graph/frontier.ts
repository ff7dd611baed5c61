/**
 * The one walk over the graph: outwards from some starts, a step at a time, reaching each place
 * once. A trace walks it over all edges, and a change over users and over importers.
 */
export class Frontier<Key, Place extends { weight: number }> {
  readonly reached = new Map<Key, Place>();
  #waiting = new Set<Place>();

  /** `doubtOf` ranks the ways to a place. Without it, the first way stays. */
  constructor(private readonly doubtOf: (place: Place) => number = () => 0) {}

  /** The places that no step has left yet. */
  get waiting(): Place[] {
    return [...this.#waiting];
  }

  /**
   * Gives the place as the walk knows it. One that is reached again gains the weight, and takes a
   * surer way until it is left. The walk does not go on from an end.
   */
  reach(key: Key, place: Place, isEnd = false): Place {
    const known = this.reached.get(key);
    if (!known) {
      this.reached.set(key, place);
      if (!isEnd) this.#waiting.add(place);
      return place;
    }
    const isSurer = this.#waiting.has(known) && this.doubtOf(place) < this.doubtOf(known);
    return Object.assign(known, isSurer ? place : {}, { weight: known.weight + place.weight });
  }

  /** The places from which to take the next step, the heaviest first. Those beyond `most` go on waiting. */
  leave(most = Infinity): Place[] {
    const waiting = this.waiting.sort((a, b) => b.weight - a.weight);
    this.#waiting = new Set(waiting.slice(most));
    return waiting.slice(0, most);
  }
}
