/** Counts answers against the truth. A wrong one that has a label is printed. */
export class Tally {
  #counts = { right: 0, invented: 0, missed: 0, rightly_silent: 0 };

  add(isTrue: boolean, isFound: boolean, label?: string): void {
    const outcome = isTrue ? (isFound ? "right" : "missed") : isFound ? "invented" : "rightly_silent";
    this.#counts[outcome]++;
    if (label && isTrue !== isFound) console.error(outcome, label);
  }

  figures(): object {
    const { right, invented, missed } = this.#counts;
    const share = (whole: number): number => Number((right / whole).toFixed(3));
    return { ...this.#counts, precision: share(right + invented), recall: share(right + missed) };
  }
}
