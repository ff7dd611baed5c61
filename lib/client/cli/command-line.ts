import { Command, type ParseOptionsResult } from "commander";

/** `--limit`, `-h` or `--ref=main`, but not `- a list item`, `->next` or `--force is ignored`. */
const FLAG = /^--?[a-z][\w-]*(?:=|$)/i;
const HELP_FLAGS = ["-h", "--help"];
/** The flags that every tool's command takes, each with a value. */
const SCOPE_FLAG = /^--(?:project|directory|ref|agent[-_]id)(=|$)/;

/** A command that reads its line as people type it. */
export class CommandLine extends Command {
  override createCommand(name?: string): Command {
    return new CommandLine(name);
  }

  override parseOptions(words: string[]): ParseOptionsResult {
    const parsed = super.parseOptions(words);
    const { operands, unknown } = parsed;
    if (this.commands.length === 0)
      return this.#isText(parsed) ? { operands: [...operands, ...unknown], unknown: [] } : parsed;
    const reordered = operands.length === 0 ? withScopeFlagsLast(unknown) : undefined;
    return reordered ? super.parseOptions(reordered) : parsed;
  }

  /** Whether the words that start with a dash are arguments: they look like no flag, or one is the whole query. */
  #isText({ operands, unknown }: ParseOptionsResult): boolean {
    if (unknown.some((word) => word === "--" || HELP_FLAGS.includes(word))) return false;
    const [first] = this.registeredArguments;
    const isQuery = first?.name() === "query" && first.required && operands.length === 0 && unknown.length === 1;
    return isQuery || !unknown.some((word) => FLAG.test(word));
  }
}

/** `--project shop task list` becomes `task list --project shop`. Undefined if no such flag comes first. */
function withScopeFlagsLast(words: string[]): string[] | undefined {
  let start = 0;
  for (let flag = SCOPE_FLAG.exec(words[0] ?? ""); flag; flag = SCOPE_FLAG.exec(words[start] ?? "")) {
    start += flag[1] === "=" ? 1 : 2;
  }
  if (start === 0 || start >= words.length) return undefined;
  const end = words.includes("--", start) ? words.indexOf("--", start) : words.length;
  return [...words.slice(start, end), ...words.slice(0, start), ...words.slice(end)];
}
