import { isArtifactId, isSpanId } from "../../model/ids.ts";
import type { Node } from "../graph/nodes.ts";
import { endsWithSegments } from "../graph/roots.ts";
import { nameSegments } from "../graph/terms.ts";
import { isMember, isNamedAfterType, isProse, isType } from "../graph/values.ts";
import { wordPattern } from "./occurrences.ts";

/** The files that stand for their folder. */
const FOLDER_MODULE = /\/(?:index|__init__|mod)$/;

/** The name by which code refers to the file at a path: `cart` for `src/cart.ts` and for `src/cart/index.ts`. */
export function moduleName(path: string): string {
  const module = path.replace(/(?<=[^/])\.[^/]*$/, "").replace(FOLDER_MODULE, "");
  return module.slice(module.lastIndexOf("/") + 1);
}

/** What is being looked for: the definitions or the file that a term names, or a name that nothing defines. */
export class Target {
  /** The word that its references are written with. */
  readonly word: string;
  readonly pattern: RegExp;
  /** What the term names, in any of the views. */
  readonly roots: Node[];
  /** In `json.load`, `json`. */
  readonly qualifier?: string;
  /** The roots that code can refer to, which a heading or a key of the same name is not. */
  readonly inCode: Node[];
  /** Whether `value.word` or `{ word: 1 }` could be a reference. */
  readonly mayBeMember: boolean;
  /** Undefined when the term is an id or a path, and so means its roots alone. */
  readonly #segments?: string[];

  constructor(
    term: string,
    /** What the term names in each view. */
    private readonly rootsByView: Node[][],
  ) {
    const roots = rootsByView.flat();
    const [root] = roots;
    this.roots = roots;
    const segments = nameSegments(term);
    const isName = !isSpanId(term) && !isArtifactId(term) && root?.kind !== "file";
    this.word = root ? (root.definition?.name ?? moduleName(root.file.path)) : (segments.at(-1) ?? term);
    this.pattern = wordPattern(this.word);
    this.#segments = isName ? segments : undefined;
    this.qualifier = this.#segments?.at(-2);
    this.inCode = roots.filter((node) => !isProse(node) && node.kind !== "test");
    this.mayBeMember = this.isUndefined || this.inCode.some((node) => isMember(node) || isInsideType(node));
  }

  get isUndefined(): boolean {
    return this.inCode.length === 0;
  }

  get isType(): boolean {
    return !this.isUndefined && this.inCode.every(isType);
  }

  /** False for a setter such as `title=`, whose uses put a space before the sign. */
  get isWrittenOut(): boolean {
    return !/\w=$/.test(this.word);
  }

  /** Whether it is declared for every file, or is a member of something that is, such as `Window`. */
  get isGlobal(): boolean {
    return this.inCode.some((node) => node.file.declaresGlobal(outermost(node).name));
  }

  rootsIn(view: number): Node[] {
    return this.rootsByView[view] ?? [];
  }

  /** A name stands for all its definitions, also for those beyond the roots that were read. */
  is(node: Node): boolean {
    if (this.roots.some((root) => isSame(root, node))) return true;
    if (isNamedAfterType(node) && node.parent && this.is(node.parent)) return true;
    const isCode = node.definition !== undefined && !isProse(node) && node.kind !== "test";
    return isCode && node.name === this.word && this.#segments !== undefined && endsWithSegments(node, this.#segments);
  }
}

/** Overloads are renamed together, and so are a getter and its setter. */
function isSame(a: Node, b: Node): boolean {
  return a.file.stored.version === b.file.stored.version && a.label === b.label && isOnlyType(a) === isOnlyType(b);
}

function outermost(node: Node): Node {
  return node.parent?.definition ? outermost(node.parent) : node;
}

export function isOnlyType({ kind }: Node): boolean {
  return kind === "type" || kind === "interface";
}

function isInsideType({ parent }: Node): boolean {
  return parent?.definition !== undefined && parent.kind !== "function" && parent.kind !== "method";
}
