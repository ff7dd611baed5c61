import type { Envelope } from "../../model/errors.ts";
import { sha256Hex } from "../../model/ids.ts";
import { LIMITS } from "../../model/limits.ts";
import { groupBy } from "../../model/lists.ts";
import { clip } from "../../model/text.ts";
import { readText } from "../http/body.ts";
import type { RequestContext } from "../http/env.ts";
import { writeCookie } from "./cookies.ts";
import type { Fields } from "./visit.ts";
import { warningsForPeople } from "./wording.ts";

/** Encoded, even a notice in Chinese stays under a cookie's 4,096 bytes. */
const NOTICE_CHARS = 400;

/** A name that is sent several times, as a picker's is, gives one value to a line. */
export async function readForm(c: RequestContext): Promise<Fields> {
  const sent = new URLSearchParams(await readText(c.req.raw, LIMITS.requestBytes));
  const fields = [...groupBy(sent, ([name]) => name)].map(([name, pairs]) => {
    const values = pairs.map(([, value]) => value).filter((value) => value !== "");
    // Browsers send every line end as CRLF, whatever was typed.
    return [name, values.join("\n").replaceAll("\r\n", "\n")];
  });
  return Object.fromEntries(fields);
}

/** The fields that differ from what the form was filled with, so that saving undoes nobody else's edit. */
export function edited(form: Fields): Fields {
  return Object.fromEntries(Object.entries(form).filter(([name, value]) => value !== (form[`was_${name}`] ?? value)));
}

/** Whether an edit was refused because a field that it sets has changed since its revision. */
export function isClash(outcome: Envelope<object>): boolean {
  return outcome.status === "error" && outcome.code === "conflict" && "fields" in outcome;
}

/** A list that has one item to a line. */
export function listOf(text = ""): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

export interface ListEdits {
  added: string[];
  removed: string[];
}

/** What was done to a picker's list. It applies to the list as it is now, so it never clashes. */
export function listEdits(form: Fields, name: string): ListEdits {
  const [before, after] = [new Set(listOf(form[`was_${name}`])), new Set(listOf(form[name]))];
  return {
    added: [...after].filter((item) => !before.has(item)),
    removed: [...before].filter((item) => !after.has(item)),
  };
}

/** The arguments of an update that leave alone every anchor that the form did not touch. */
export function anchorEdits(form: Fields): Record<string, string[] | undefined> {
  const { added, removed } = listEdits(form, "anchors");
  const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  return {
    add_anchors: unlessEmpty(added),
    remove_anchors: unlessEmpty(removed),
    accept_anchors: unlessEmpty(listOf(form.accept)),
  };
}

/** `next` if it is a page of this workspace, so that no link can use a redirect to send someone elsewhere. */
export function localPath(next: string | undefined, otherwise: string): string {
  return next && /^\/(?![/\\])[!-~]*$/.test(next) ? next : otherwise;
}

/** Ends a form's handler: goes to a page, which says what was done. */
export function done(c: RequestContext, page: string, notice: string): Response {
  const { warnings, form } = c.var.visit;
  const text = [notice, ...warningsForPeople(warnings)].join(" ").replaceAll("`", "");
  writeCookie(c, "notice", clip(text, NOTICE_CHARS).toWellFormed());
  return c.redirect(localPath(form.next, page), 303);
}

/** The same form sent again is a retry, and is done once. One that was changed first is not, or the change would be lost. */
export function once<Given extends object>({ attempt }: Fields, given: Given): Given & { idempotency_key?: string } {
  return { ...given, idempotency_key: attempt ? sha256Hex(JSON.stringify([attempt, given])) : undefined };
}
