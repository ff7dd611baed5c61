/** BM25, for files and for spans alike. */

/** Its k1 and b. */
export interface Curve {
  saturation: number;
  lengthEffect: number;
}

/** The inverse document frequency of what `having` of `total` have. */
export function rarityOf(total: number, having: number): number {
  return Math.log(1 + (Math.max(0, total - having) + 0.5) / (having + 0.5));
}

/** The count at which a word has half of its full worth, in a text that is `length` times as long as is usual. */
export function halfCountOf({ saturation, lengthEffect }: Curve, length: number): number {
  return saturation * (1 - lengthEffect + lengthEffect * length);
}

/** From 0 to 1. */
export function saturated(count: number, halfCount: number): number {
  return count / (count + halfCount);
}
