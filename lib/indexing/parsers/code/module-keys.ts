/** Helpers for the `modules` and `locate` of a language. lib/model/references.ts says what a module key is. */
import { posix } from "node:path";
import { EVERY_NAME } from "../../../model/references.ts";
import type { Language, Place } from "./language.ts";

/** `src/cart.py` gives `/src/cart`. */
export function fileKey(path: string): string {
  return `/${path.slice(0, path.length - posix.extname(path).length)}`;
}

/** `src/cart.py` gives `/src`. */
export function folderKey(path: string): string {
  return posix.dirname(`/${path}`);
}

/** The key of what `relative` names when it is written in the file at `path`. */
export function relativeKey(path: string, relative: string): string {
  return posix.resolve(folderKey(path), relative);
}

/** `shop.cart`, `shop::cart` and `shop\cart` give `shop/cart`. */
export function segmentsKey(specifier: string): string {
  return specifier
    .split(/[./:\\\s]+/)
    .filter(Boolean)
    .join("/");
}

function packageKey(place: Place): string {
  return `/${segmentsKey(place.package ?? "")}`;
}

/** For a language whose files declare their package, wherever they lie, and see the rest of it unasked. */
export const DECLARED_PACKAGES = {
  modules: (place) => [packageKey(place)],
  locate: (specifier) => [`/${segmentsKey(specifier)}`],
  implicitImports: (place) => [{ module: [packageKey(place)], name: EVERY_NAME }],
} satisfies Partial<Language>;
