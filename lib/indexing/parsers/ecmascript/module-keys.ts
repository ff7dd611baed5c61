/** How JavaScript spells modules, as the keys of lib/model/references.ts. */
import { posix } from "node:path";
import { relativeKey } from "../code/module-keys.ts";

/** An import of `./cart.js` can mean `cart.ts`, so keys have no extension. */
const EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;

/** No indexed file has such a key, so it leads somewhere only if a manifest mounts it. */
export function packageKey(name: string): string {
  return posix.resolve("/node_modules", `./${name}`);
}

/** The keys under which a file can be imported. */
export function moduleKeys(path: string): string[] {
  const key = `/${path.replace(EXTENSION, "")}`;
  const bare = key.replace(/\.vue$/, "");
  const keys = bare === key ? [key] : [key, bare];
  return bare.endsWith("/index") ? [...keys, relativeKey(path, ".")] : keys;
}

/** The keys that a specifier in the file at `path` may mean, likeliest first. */
export function locate(specifier: string, path: string): string[] {
  // A bundler takes options after a question mark.
  const key = specifier.replace(/\?.*/, "").replace(EXTENSION, "");
  if (key.startsWith(".")) return [relativeKey(path, key)];
  // By custom these stand for a source folder, even where no manifest says so.
  const [, rest] = /^(?:[@~]\/|\$(?=lib\b))(.+)/.exec(key) ?? [];
  return rest ? [packageKey(key), rest] : [packageKey(key)];
}
