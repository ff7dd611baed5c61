import { servesTests } from "../../model/file-roles.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Hierarchy } from "./hierarchy.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import { type Modules, shareModule } from "./modules.ts";
import type { File, Node, StatedUse } from "./nodes.ts";
import { takesArguments } from "./overloads.ts";
import { isMember } from "./values.ts";

/** With more candidates than this, a guess by name says too little to be worth an edge. */
export const MAX_GUESSES = 6;

/** What a test defines is there for the tests that see it, and for no other code. */
function isTestCode({ path }: File): boolean {
  return servesTests(path);
}

/** Where enums are open, a constant of one is a plain name and no member. */
function isVariant({ kind, parent, file }: Node): boolean {
  return kind === "constant" && parent?.kind === "enum" && !file.looksUp("open-enums");
}

/** Finds by its name what a call may mean, where the files do not say. */
export class Guesses {
  readonly #sights: Memo<File, Set<File>>;

  constructor(
    loaded: LoadedFiles,
    private readonly modules: Modules,
    private readonly evaluator: Evaluator,
    private readonly hierarchy: Hierarchy,
  ) {
    this.#sights = new Memo(loaded);
  }

  /**
   * Definitions of that name: all of them if they are few, else those in the file and in what it imports.
   * `receiver` is the type on which the call is made, if that is known and lacks the name.
   */
  callees(use: StatedUse, receiver?: Node, isOfMember = use.target.kind === "member"): Node[] {
    const { name, argumentCount } = use;
    const { file } = use.user;
    const fits = (node: Node): boolean =>
      node.file.family === file.family &&
      (isOfMember ? isMember(node) || isVariant(node) : node.parent === node.file.root && !isMember(node)) &&
      takesArguments(node, argumentCount) &&
      (!node.hidden || shareModule(node.file, file)) &&
      (node.file === file || !isTestCode(node.file) || (isTestCode(file) && this.#inSight(file).has(node.file))) &&
      (use.predicate !== "calls" || !this.#holdsData(node)) &&
      (!receiver || this.hierarchy.canHave(receiver, node) || this.#extendsForeignType(node));
    const isCommonplace = file.stored.references.commonplace?.includes(name);
    const { names } = this.evaluator;
    const respelt = (): Node[] =>
      file.declaredNames(name).flatMap((other) => names.definers(other)?.filter(({ isRespelt }) => isRespelt) ?? []);
    const anywhere = isCommonplace ? undefined : names.definers(name)?.concat(respelt()).filter(fits);
    if (anywhere && anywhere.length <= MAX_GUESSES) return anywhere;
    const near = [...this.#inSight(file)].flatMap((each) => each.named(name)).filter(fits);
    return near.length <= MAX_GUESSES ? near : [];
  }

  /** The methods of that name that the project adds to types from outside it. */
  extensions({ user, name, argumentCount }: StatedUse): Node[] {
    return (this.evaluator.names.definers(name) ?? [])
      .filter(
        (node) =>
          this.#extendsForeignType(node) &&
          node.file.family === user.file.family &&
          takesArguments(node, argumentCount),
      )
      .slice(0, MAX_GUESSES);
  }

  #extendsForeignType(node: Node): boolean {
    return node.isExtension && !this.evaluator.ownerOf(node);
  }

  /** A file and those that it imports. */
  #inSight(file: File): Set<File> {
    const imported = (): File[] => file.imports.flatMap(({ module }) => this.modules.files(module, file));
    return this.#sights.get(file, () => new Set([file, ...imported()]));
  }

  /** Whether it is a field that holds a list or an instance of a class, and so no function. */
  #holdsData(node: Node): boolean {
    if (node.kind !== "property") return false;
    const content = this.evaluator.contentOf({ is: "definition", node, rule: "member" });
    return content.is === "list" || (content.is === "instance" && content.node.kind === "class");
  }
}
