import { isName } from "../model/expressions.ts";
import type { Mount } from "../model/graph.ts";
import { artifactId } from "../model/ids.ts";
import { EVERY_NAME, type Import, type Use } from "../model/references.ts";
import { baseSense, Evaluator } from "./evaluator.ts";
import type { Library } from "./library.ts";
import { Memo } from "./memo.ts";
import { Modules } from "./modules.ts";
import type { Edge, File, Node, Rule } from "./nodes.ts";
import { endsWithSegments, isProse } from "./roots.ts";
import { lastPart, nameSegments, splitLink, TERMS } from "./terms.ts";
import { isMember, type Sense } from "./values.ts";

/** With more candidates than this, a guess by name says too little to be worth an edge. */
const MAX_GUESSES = 6;

interface Targets {
  nodes: Node[];
  rule: Rule;
}

const NO_TARGETS: Targets = { nodes: [], rule: "scope" };

/** Turns what a file states into edges. */
export class Resolver {
  readonly modules: Modules;
  readonly evaluator: Evaluator;
  /** Set when nothing more will be fetched, so that a guess is better than waiting. */
  isLastRound = false;
  readonly #edges: Memo<Use | Import, Edge[]>;
  readonly #guesses: Memo<string, Node[]>;

  constructor(
    readonly library: Library,
    mounts: Mount[],
  ) {
    this.#edges = new Memo(library);
    this.#guesses = new Memo(library);
    this.modules = new Modules(library, mounts);
    this.evaluator = new Evaluator(library, this.modules);
  }

  edgesOfUse(file: File, use: Use): Edge[] {
    return this.#edges.get(use, () => {
      const [user, predicate, , line] = use;
      const subject = file.node(user);
      const { nodes, rule } = this.#targets(subject, use);
      // Only a call says something by leading back to where it starts.
      const objects = nodes.filter((object) => object !== subject || (predicate === "calls" && rule !== "member"));
      return objects.map((object) => ({ subject, predicate, object, rule, line }));
    });
  }

  /** To the module's files, and to the definition that the import takes. */
  edgesOfImport(file: File, stated: Import): Edge[] {
    return this.#edges.get(stated, () => {
      const { module, name, line } = stated;
      if (line === undefined) return [];
      const { names } = this.evaluator;
      const taken =
        name === EVERY_NAME ? names.typeAt(module, file) : name ? names.imported(stated, file, "value") : undefined;
      const files = this.modules.files(module, file);
      // Of the many files of a package, only the one that has the name is imported.
      const objects = (
        taken?.is === "definition" && (files.length !== 1 || name === EVERY_NAME) ? [taken.node.file] : files
      ).map(({ root }) => root);
      if (taken?.is === "definition") objects.push(taken.node);
      if (taken?.is === "module")
        objects.push(...this.modules.files(taken.keys, taken.importer).map(({ root }) => root));
      return objects
        .filter((object) => object.file !== file)
        .map((object) => ({ subject: file.root, predicate: "imports", object, rule: "import", line }));
    });
  }

  fileAt(path: string): File | undefined {
    return this.library.find({ term: TERMS.file(artifactId(path)), limit: 4 }).files.find((file) => file.path === path);
  }

  #targets(subject: Node, [, predicate, target]: Use): Targets {
    if (predicate === "links_to") return this.#linked(target);
    if (predicate === "mentions") return this.#mentioned(target);

    const misses = this.library.misses;
    const isBase = predicate === "extends" || predicate === "implements";
    const sense: Sense = predicate === "calls" ? "value" : baseSense(subject, predicate);
    const place = isBase ? (subject.parent ?? subject) : subject;
    const value = this.evaluator.settle(this.evaluator.evaluate(place, target, sense));
    if (value.is === "definition") return this.#resolved(subject, value.node, target, value.rule);

    const name = lastPart(target);
    const isWaiting = this.library.misses > misses;
    if (predicate === "calls" && name !== target && subject.file.looksUp("extension-methods")) {
      const nodes = this.#extensions(subject.file, name);
      const isForeign = value.is === "foreign" || value.is === "module";
      if (isForeign && (!isWaiting || this.isLastRound)) return { nodes, rule: "member" };
    }
    if (predicate !== "calls" || !isName(name) || (value.is !== "unknown" && !isWaiting)) return NO_TARGETS;
    const nodes = this.#guesses.get(`${subject.file.stored.version} ${name} ${name === target}`, () =>
      this.#guess(subject.file, name, name !== target),
    );
    // A guess that the next round may overturn would send the walk the wrong way.
    if (value.is !== "unknown" || (isWaiting && !this.isLastRound)) return NO_TARGETS;
    return { nodes, rule: name === target ? "global" : "member" };
  }

  #resolved(subject: Node, node: Node, target: string, rule: Rule): Targets {
    const isCallable = node.kind === "function" || node.kind === "method";
    const overloads = isCallable && node.file.looksUp("overloads") ? (node.parent?.childrenNamed(node.name) ?? []) : [];
    const same = overloads.filter(({ owner, kind }) => owner === node.owner && kind === node.kind);
    if (same.length > 1) return { nodes: same.slice(0, MAX_GUESSES), rule: "overload" };
    return { nodes: [node], rule: rule === "type" && isOnSelf(subject, target) ? "self" : rule };
  }

  /** Definitions of that name: all of them if they are few, else those in the file and in what it imports. */
  #guess(file: File, name: string, isMemberCall: boolean): Node[] {
    const fits = (node: Node): boolean =>
      node.file.family === file.family &&
      (isMemberCall ? isMember(node) : node.parent === node.file.root && !isMember(node));
    const anywhere = this.evaluator.names.definers(name).filter(fits);
    if (anywhere.length > 0 && anywhere.length <= MAX_GUESSES) return anywhere;
    const imported = file.imports.flatMap(({ module }) => this.modules.files(module, file));
    const near = [...new Set([file, ...imported])].flatMap((each) => each.named(name)).filter(fits);
    return near.length <= MAX_GUESSES ? near : [];
  }

  /** The methods of that name that the project adds to types from outside it. */
  #extensions(file: File, name: string): Node[] {
    const added = this.evaluator.names.definers(name).filter((node) => node.owner && node.file.family === file.family);
    return added.filter((node) => !this.evaluator.ownerOf(node)).slice(0, MAX_GUESSES);
  }

  #linked(target: string): Targets {
    const [path, anchor] = splitLink(target);
    const file = this.fileAt(path);
    if (!file) return NO_TARGETS;
    const line = Number(/^L(\d+)/.exec(anchor ?? "")?.[1]);
    const part = file.definitions.findLast(
      ({ definition }) => definition && definition.start_line <= line && line <= definition.end_line,
    );
    const section = anchor ? file.definitions.find(({ name }) => slug(name) === slug(anchor)) : undefined;
    return { nodes: [part ?? section ?? file.root], rule: "link" };
  }

  #mentioned(target: string): Targets {
    const segments = nameSegments(target);
    const file = /[./]/.test(target) ? this.fileAt(target) : undefined;
    if (file) return { nodes: [file.root], rule: "link" };
    // `close` may be too common to look up when `Cart` is not.
    const definers = segments.slice(-2).flatMap((segment) => this.evaluator.names.definers(segment));
    const named = [...new Set(definers.map((node) => node.file))].flatMap((each) => each.named(segments.at(-1) ?? ""));
    const fitting = named.filter((node) => !isProse(node) && endsWithSegments(node, segments));
    const exact = fitting.filter(({ label }) => label === segments.join("."));
    const nodes = exact.length > 0 ? exact : fitting;
    return { nodes: nodes.length <= MAX_GUESSES ? nodes : [], rule: "mention" };
  }
}

/** Whether the expression is a member of the type that the subject stands in. */
function isOnSelf(subject: Node, expression: string): boolean {
  const type = /^(\S+) :(?: \^(?: \(\))?)? \S+$/.exec(expression)?.[1];
  for (let around: Node | undefined = subject; around && type; around = around.parent) {
    if (type === `#${around.index}` || type === around.owner) return true;
  }
  return false;
}

/** Forges differ in how they make a heading's anchor, but all keep its letters and digits. */
function slug(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
