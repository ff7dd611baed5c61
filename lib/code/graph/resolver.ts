import { type Expression, printExpression } from "../../model/expressions.ts";
import { derives, isInProse } from "../../model/graph.ts";
import { artifactId } from "../../model/ids.ts";
import { AS_VALUE, EVERY_NAME, type Import } from "../../model/references.ts";
import { linkedNode, mentionedNodes } from "./documents.ts";
import { baseSense, Evaluator } from "./evaluator.ts";
import { Guesses } from "./guesses.ts";
import { Hierarchy } from "./hierarchy.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import { Modules } from "./modules.ts";
import { confidenceOf, type Edge, type File, type Node, type Rule, type StatedUse } from "./nodes.ts";
import { Overloads } from "./overloads.ts";
import { fileWithId } from "./roots.ts";
import { Slots } from "./slots.ts";
import { isMember, isType, optionsOf, type Sense, type Value } from "./values.ts";

/** One of them is called for certain, so more are listed than guesses by name would be. */
const MAX_OVERLOADS = 24;

/** What a use or an import leads to. */
export interface Resolution {
  /**
   * `project`: one of `nodes`, or a module. `foreign`: something from outside. `missing`: a name that its module or
   * type does not have. `unknown`: the files do not say. With the last three, any `nodes` are guesses.
   */
  meaning: "project" | "foreign" | "missing" | "unknown";
  nodes: Node[];
  rule: Rule;
  /** For a call that an override may answer: the declared type of the value on which it is made. */
  receiver?: Node;
}

/** Turns what a file states into edges. */
export class Resolver {
  readonly modules: Modules;
  readonly evaluator: Evaluator;
  readonly hierarchy: Hierarchy;
  readonly overloads: Overloads;
  readonly slots: Slots;
  /** Set when nothing more will be fetched, so that a guess is better than waiting. */
  isLastRound = false;
  readonly #guesses: Guesses;
  readonly #resolutions: Memo<StatedUse | Import, Resolution>;

  constructor(readonly loaded: LoadedFiles) {
    this.#resolutions = new Memo(loaded);
    this.modules = new Modules(loaded);
    this.evaluator = new Evaluator(loaded, this.modules);
    this.hierarchy = new Hierarchy(loaded, this.evaluator);
    this.overloads = new Overloads(this.evaluator, this.hierarchy);
    this.slots = new Slots(loaded, this.evaluator);
    this.#guesses = new Guesses(loaded, this.modules, this.evaluator, this.hierarchy);
  }

  resolveUse(use: StatedUse): Resolution {
    return this.#resolutions.get(use, () => (isInProse(use) ? this.#resolveProse(use) : this.#resolveCode(use)));
  }

  /** To the module's files, and to the definition that the import takes. */
  resolveImport(file: File, stated: Import): Resolution {
    return this.#resolutions.get(stated, () => {
      const { module, name } = stated;
      const { names } = this.evaluator;
      const { files, rule } = this.modules.find(module, file);
      const taken =
        name === EVERY_NAME ? names.typeAt(module, file) : name ? names.imported(stated, file, "value") : undefined;
      // Of the many files of a package, only the one that has the name is imported.
      const isOfOneFile = taken?.is === "definition" && (files.length !== 1 || name === EVERY_NAME);
      const nodes = (isOfOneFile ? [taken.node.file] : files).map(({ root }) => root);
      if (taken?.is === "definition") nodes.push(taken.node);
      if (taken?.is === "module") nodes.push(...this.modules.files(taken.keys, taken.importer).map(({ root }) => root));
      const meaning = taken && taken.is !== "module" ? meaningOf(taken) : nodes.length > 0 ? "project" : "foreign";
      return { meaning, nodes: nodes.filter((node) => node.file !== file), rule };
    });
  }

  edgesOfUse(use: StatedUse): Edge[] {
    const { nodes, rule } = this.resolveUse(use);
    // Only a call says something by leading back to where it starts.
    const objects = nodes.filter((object) => object !== use.user || (use.predicate === "calls" && rule !== "member"));
    return objects.map((object) => edgeOf(use, object, rule));
  }

  edgesOfImport(file: File, stated: Import): Edge[] {
    const { line } = stated;
    if (line === undefined) return [];
    const { nodes, rule } = this.resolveImport(file, stated);
    return nodes.map((object) => ({ subject: file.root, predicate: "imports", object, rule, line }));
  }

  #resolveProse({ predicate, text }: StatedUse): Resolution {
    const linked =
      predicate === "links_to"
        ? linkedNode(this.loaded, text)
        : /[./]/.test(text) && fileWithId(this.loaded, artifactId(text))?.root;
    if (linked) return { meaning: "project", nodes: [linked], rule: "link" };
    const nodes = predicate === "mentions" ? mentionedNodes(this.evaluator.names, text) : [];
    return { meaning: "unknown", nodes, rule: "mention" };
  }

  #resolveCode(use: StatedUse): Resolution {
    const { user, predicate, target } = use;
    const { evaluator, loaded } = this;
    const misses = loaded.misses;
    const value = evaluator.settle(
      evaluator.evaluate(derives(use) ? (user.parent ?? user) : user, target, senseOf(use)),
    );
    if (value.is === "definition") return this.#resolved(use, value.node, value.rule);
    const options = optionsOf(value).flatMap((option) => (option.is === "definition" ? option.node : []));
    if (options.length > 0) return { meaning: "project", nodes: [...new Set(options)], rule: "type" };

    const meaning = meaningOf(value);
    const isWaiting = loaded.misses > misses;
    // A parser states a read of an unknown value's member only where that is worth a guess, as Swift's `.red` is.
    const isGuessable =
      predicate === "calls" ? "name" in target : target.kind === "member" && target.of.kind === "unknown";
    const guessed = isGuessable ? this.#guess(use, value, isWaiting) : [];
    // A guess that the next round may overturn would send the walk the wrong way.
    const nodes = isWaiting && !this.isLastRound ? [] : guessed;
    return { meaning, nodes, rule: target.kind === "member" ? "member" : "global" };
  }

  #guess(use: StatedUse, value: Value, isWaiting: boolean): Node[] {
    // The candidates come in the same round trip as what may make them needless.
    if (isWaiting) this.evaluator.names.definers(use.name);
    if (value.is === "unknown") {
      return this.#guesses.callees(use, value.lackedBy && isType(value.lackedBy) ? value.lackedBy : undefined);
    }
    if (this.#mayBeOnBlockReceiver(use)) return this.#guesses.callees(use, undefined, true);
    const mayBeAdded = use.target.kind === "member" && use.user.file.looksUp("extension-methods");
    return mayBeAdded && meaningOf(value) === "foreign" ? this.#guesses.extensions(use) : [];
  }

  #mayBeOnBlockReceiver({ user: { file }, target, name }: StatedUse): boolean {
    const isBare = target.kind === "name" || (target.kind === "member" && target.of.kind === "within");
    return isBare && file.looksUp("receiver-blocks") && !file.bindings.has(name);
  }

  #resolved(use: StatedUse, node: Node, found: Rule): Resolution {
    const rule = found === "type" && isOnSelf(use) ? "self" : found;
    // In C++, `Mode mode;` may run a constructor, but an enum has none.
    if (use.predicate === "calls" && use.argumentCount === 0 && this.#isPlainData(node)) {
      return { meaning: "project", nodes: [], rule };
    }
    const chosen = use.predicate === "calls" ? this.overloads.calledBy(use, node) : this.overloads.of(node);
    const isConditional = node.kind === "macro" && node.file.stored.references.conditional?.includes(node.name);
    if (chosen.length > 1 || isConditional)
      return { meaning: "project", nodes: chosen.slice(0, MAX_OVERLOADS), rule: "overload" };
    const isDispatched = use.predicate === "calls" && isMember(node) && confidenceOf(rule) === "resolved";
    const nodes = chosen.flatMap((each) => this.#variantsOf(each, use.user.file));
    return { meaning: "project", nodes, rule, receiver: isDispatched ? this.#receiverOf(use, node) : undefined };
  }

  #isPlainData(node: Node): boolean {
    if (!node.file.looksUp("open-enums") || !isType(node)) return false;
    const type = this.evaluator.typeOf({ is: "definition", node, rule: "scope" });
    return type?.kind !== "class" && type?.kind !== "struct";
  }

  /** A definition, and those that other builds have in its place. */
  #variantsOf(node: Node, user: File): Node[] {
    const { file, name, label } = node;
    if (file === user || !file.looksUp("build-variants")) return [node];
    const others = this.modules.files(file.stored.references.modules ?? [], file).filter((each) => each !== file);
    return [node, ...others.flatMap((each) => each.named(name)).filter((each) => each.label === label)];
  }

  /** Undefined where the call can mean only the method named: on `super`, on a type, or on a value just constructed. */
  #receiverOf({ user, target }: StatedUse, method: Node): Node | undefined {
    const { evaluator, hierarchy } = this;
    const declaring = hierarchy.holderOf(method);
    if (target.kind !== "member") {
      const around = withEnclosing(user).flatMap((node) => (isType(node) ? node : (evaluator.ownerOf(node) ?? [])));
      return declaring && (around.find((type) => hierarchy.ancestors(type).has(declaring)) ?? declaring);
    }
    if (target.of.kind === "result") {
      const callee = evaluator.settle(evaluator.evaluate(user, target.of.of, "callee"));
      if (callee.is === "definition" && isType(callee.node)) return undefined;
    }
    const holder = evaluator.contentOf(evaluator.settle(evaluator.evaluate(user, target.of)));
    if (holder.is === "either") return declaring;
    if (holder.is !== "instance") return undefined;
    // A struct that embeds an interface passes the call on to whatever implements that.
    return holder.node.file.looksUp("structural-interfaces") && holder.node.kind !== "interface"
      ? declaring
      : holder.node;
  }
}

export function edgeOf(use: StatedUse, object: Node, rule: Rule): Edge {
  return { subject: use.user, predicate: use.predicate, object, rule, line: use.lines[0], use };
}

function senseOf({ user, predicate, argumentCount }: StatedUse): Sense {
  if (predicate === "calls") return "callee";
  return argumentCount === AS_VALUE ? "value" : baseSense(user, predicate);
}

function meaningOf(value: Value): Resolution["meaning"] {
  if (value.is === "definition" || value.is === "module") return "project";
  if (value.is === "foreign" || value.is === "list-member") return "foreign";
  return value.is === "unknown" && value.lackedBy ? "missing" : "unknown";
}

/** A node and those that it stands in, innermost first. */
function withEnclosing(node: Node): Node[] {
  return node.parent ? [node, ...withEnclosing(node.parent)] : [node];
}

/** Whether the target is a member of `this` or of `super`. */
function isOnSelf({ user, target }: StatedUse): boolean {
  if (target.kind !== "member") return false;
  let holder: Expression = target.of;
  if (holder.kind === "result" && holder.of.kind === "base") holder = holder.of;
  if (holder.kind === "base") holder = holder.of;
  if (holder.kind !== "instance") return false;
  const type = holder.of;
  return withEnclosing(user).some(
    ({ index, owner }) =>
      (type.kind === "definition" && type.index === index) ||
      (owner && printExpression(owner) === printExpression(type)),
  );
}
