/** A file's definitions, each with the text that decides whether it has changed. */
import type { DefinitionSpan, FileSource } from "../../model/changes.ts";
import type { ListedFile } from "../../model/view.ts";
import { signatureOf } from "./signature.ts";

export class Definition {
  readonly children: Definition[] = [];
  #ownText?: string;

  constructor(
    readonly file: ListedFile,
    private readonly lines: string[],
    readonly span: DefinitionSpan,
    readonly parent?: Definition,
  ) {
    parent?.children.push(this);
  }

  /** As it stands in the file, with its members. */
  get content(): string {
    return this.lines.slice(this.span.start_line - 1, this.span.end_line).join("\n");
  }

  /** Without its members, so that a class is not changed by a change to a method. */
  get ownText(): string {
    this.#ownText ??= textOutside(this.lines, this.span.start_line, this.span.end_line, this.children);
    return this.#ownText;
  }

  /** The lines above its name that start with `@`. */
  get decorators(): string {
    const above = this.lines.slice(this.span.start_line - 1, this.span.name_line - 1);
    return above.flatMap((line) => /^\s*(@.*)/.exec(line)?.[1] ?? []).join("\n");
  }

  get signature(): string {
    return signatureOf(this.span, this.lines, this.file.language);
  }
}

export interface Outline {
  definitions: Definition[];
  /** What stands outside every definition: imports, and statements that run when the file is loaded. */
  topLevel: string;
}

/** The lines that none of `inner` has, without blank lines or the indentation that they share, which a move changes. */
function textOutside(lines: string[], first: number, last: number, inner: Definition[]): string {
  const own = lines.slice(first - 1, last);
  for (const { span } of inner) {
    // A member on the line of its holder's name does not take that line from it.
    const from = inner[0]?.parent?.span.name_line === span.start_line ? span.start_line + 1 : span.start_line;
    own.fill("", Math.max(0, from - first), span.end_line - first + 1);
  }
  const written = own.map((line) => line.trimEnd()).filter((line) => line !== "");
  const indent = /^\s*/.exec(written[0] ?? "")?.[0] ?? "";
  return written.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join("\n");
}

export function outlineOf(file: ListedFile, { lines, definitions: spans }: FileSource): Outline {
  const definitions: Definition[] = [];
  for (const span of spans) definitions.push(new Definition(file, lines, span, definitions[span.parent ?? -1]));
  const outermost = definitions.filter(({ parent }) => !parent);
  return { definitions, topLevel: textOutside(lines, 1, lines.length, outermost) };
}
