import type { Definition } from "../../../model/structure.ts";
import { Source } from "../code/source.ts";
import type { Structure } from "../parser.ts";

/** Reaches `spec.template.spec.containers` and `paths./users.get.responses`. Deeper keys are part of their parent. */
const MAX_DEPTH = 4;
/** More than people write by hand. Past it a file is data, and a span for each key would crowd out the code. */
const MAX_KEYS = 500;
/** A longer line is minified, and every key on it would have the same excerpt. */
const MAX_LINE_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;
const COMMENT_LINE = /^\s*(?:#|\/\/)/;

/** A key with its value, as JSON, YAML and TOML all have them. A list is one value. */
export interface Key {
  /** Its name, or several for a dotted key. */
  path: string[];
  /** Offsets in the text: where the key starts and where its value ends. */
  range: [start: number, end: number];
  /** Tells apart keys that repeat, as in a file of several documents. */
  signature?: string;
  children(): Key[];
}

export interface SyntaxFault {
  offset: number;
  message: string;
}

/** The `key` definitions of a file with the top-level keys `roots`. */
export function keyStructure(text: string, roots: Key[], fault?: SyntaxFault): Structure {
  const lines = text.split("\n");
  const source = new Source(text);
  const { childrenOf, complete } = chooseKeys(roots);
  const definitions: Definition[] = [];

  function define(keys: Key[], parentIndex?: number): void {
    const parent = parentIndex === undefined ? undefined : definitions[parentIndex];
    let lastTakenLine = parent?.name_line ?? 0;
    for (const key of keys) {
      const [start, end] = key.range;
      const nameLine = source.lineAt(start);
      const name = key.path.at(-1);
      const path = key.path.join(".");
      const inline = nameLine === parent?.name_line || (lines[nameLine - 1] ?? "").length > MAX_LINE_LENGTH;
      if (inline || !name?.trim() || path.length > MAX_NAME_LENGTH) continue;

      let startLine = nameLine;
      while (startLine - 1 > lastTakenLine && COMMENT_LINE.test(lines[startLine - 2] ?? "")) startLine--;
      const endLine = source.endLine({ start, end, line: nameLine });
      lastTakenLine = Math.min(endLine, parent?.end_line ?? endLine);
      if (lastTakenLine < nameLine) continue;
      definitions.push({
        kind: "key",
        name,
        qualified_name: parent ? `${parent.qualified_name}.${path}` : path,
        signature: key.signature ?? parent?.signature,
        start_line: startLine,
        end_line: lastTakenLine,
        name_line: nameLine,
        parent: parentIndex,
      });
      define(childrenOf.get(key) ?? [], definitions.length - 1);
    }
  }

  if (roots.length <= MAX_KEYS) define(roots);
  const diagnostics: string[] = [];
  if (fault) diagnostics.push(`Syntax error on line ${source.lineAt(fault.offset)}: ${fault.message}`);
  if (!complete) diagnostics.push(`The file has more than ${MAX_KEYS} keys, so some are indexed by lines only.`);
  return { definitions, diagnostics };
}

/** Spends the allowance of keys level by level, so that one vast mapping does not starve those after it. */
function chooseKeys(roots: Key[]): { childrenOf: Map<Key, Key[]>; complete: boolean } {
  const childrenOf = new Map<Key, Key[]>();
  let allowance = MAX_KEYS - roots.length;
  let complete = allowance >= 0;
  let level = roots;
  for (let depth = 1; depth < MAX_DEPTH; depth++) {
    level = level.flatMap((key) => {
      const children = key.children();
      if (children.length > allowance) {
        complete = false;
        return [];
      }
      allowance -= children.length;
      childrenOf.set(key, children);
      return children;
    });
  }
  return { childrenOf, complete };
}
