import { DAY, HOUR, MINUTE } from "../../model/time.ts";

const UNITS: [milliseconds: number, letter: string][] = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "m"],
];

/** `3d`, `4h` or `12m`; undefined for less than a minute. */
export function timeSpan(milliseconds: number): string | undefined {
  const [unit, letter] = UNITS.find(([size]) => milliseconds >= size) ?? [];
  return unit ? `${Math.round(milliseconds / unit)}${letter}` : undefined;
}

const DATE_AND_TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

/** `31 Dec 2026, 09:05 UTC`. */
export function dateAndTime(at: string): string {
  const time = Date.parse(at);
  return Number.isNaN(time) ? at : `${DATE_AND_TIME.format(time)} UTC`;
}

export function count(number: number, noun?: string): string {
  const digits = number.toLocaleString("en-US");
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1_000_000 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function shortCommit(commit: string | null): string | undefined {
  return commit?.slice(0, 8);
}

/** What to trace for a definition: something a person can read and edit in the address, where its name allows. */
export function traceTerm(id: string, path: string, name: string): string {
  if (name === path) return path;
  return /^[\w.]+$/.test(name) && !path.includes(" ") ? `${path}:${name}` : id;
}

export function anchorLabel({ path, name }: { path: string; name?: string }): string {
  return name ? `${path} › ${name}` : path;
}

export function tagLabel(tag: string): string {
  return tag.startsWith("#") ? tag : `#${tag}`;
}
