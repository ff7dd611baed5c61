/** Memory that outlasts a page and ends with its tab. A browser may refuse it, and then nothing is kept. */

export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

export function recall<Value>(key: string): Value | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function forgetAll(): void {
  try {
    sessionStorage.clear();
  } catch {}
}
