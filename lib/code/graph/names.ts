import type { Expression } from "../../model/expressions.ts";
import type { FileLookup } from "../../model/graph.ts";
import { DECLARED_NAME, DEFAULT_EXPORT, EVERY_NAME, GLOBALS_KEY, type Import } from "../../model/references.ts";
import { includedFiles, includesFiles } from "./includes.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import { type Modules, nearestFirst } from "./modules.ts";
import type { File, Node } from "./nodes.ts";
import { hasSubmodules, submoduleKey, TERMS } from "./terms.ts";
import { best, definitionValue, isMember, type Sense, type Value, withRule } from "./values.ts";

/** A name that more files than this define is too common to guess by. */
const MAX_DEFINING_FILES = 24;

function definersLookup(name: string): FileLookup {
  return { terms: [TERMS.defines(name)], limit: MAX_DEFINING_FILES, contentUpTo: MAX_DEFINING_FILES };
}

/** One search for one name. `seen` ends cycles of imports. */
interface Search {
  name: string;
  sense: Sense;
  seen: Set<string>;
}

/** An export can be any expression, and an import can take a member of a type. The evaluator follows those. */
interface ExpressionEvaluator {
  evaluate(place: Node, expression: Expression, sense: Sense): Value;
  member(holder: Value, name: string, sense: Sense): Value;
}

/** Finds what a name means in a file or a module, through imports and exports. */
export class Names {
  readonly #known: Memo<string, Value>;
  readonly #typesSought = new Set<string>();

  constructor(
    private readonly loaded: LoadedFiles,
    private readonly modules: Modules,
    private readonly evaluator: ExpressionEvaluator,
  ) {
    this.#known = new Memo(loaded);
  }

  /** A name that no scope around its use defines. */
  inFile(file: File, name: string, sense: Sense): Value {
    return this.#known.get(`${file.stored.version} ${sense} ${name}`, () => this.#lookUp(file, name, sense));
  }

  #lookUp(file: File, name: string, sense: Sense): Value {
    const search = { name, sense, seen: new Set<string>() };
    const found =
      this.#bound(file, name, sense) ??
      definitionValue(topLevel(file, name), sense, "scope") ??
      (includesFiles(file)
        ? this.#included(file, search)
        : this.#inWildcards(file, file.bindings.get(EVERY_NAME) ?? [], search)) ??
      this.#moduleCalled(name, file) ??
      this.#declaredGlobal(file, search) ??
      this.#global(file, search);
    if (found) return found;
    if (file.looksUp("qualified-names")) return { is: "module", keys: [name], importer: file, rule: "import" };
    return { is: "foreign", name };
  }

  /** Of several imports of one name, the first that leads into the project. */
  #bound(file: File, name: string, sense: Sense): Value | undefined {
    const values = (file.bindings.get(name) ?? []).map((each) => this.imported(each, file, sense));
    return values.find(({ is }) => is === "definition") ?? best(values);
  }

  /** What an import binds. */
  imported({ module: keys, name }: Import, importer: File, sense: Sense, seen = new Set<string>()): Value {
    const module: Value = { is: "module", keys, importer, rule: "import" };
    if (name === undefined || name === EVERY_NAME) return module;
    if (name === DEFAULT_EXPORT) return this.exported(keys, importer, name, sense, seen) ?? module;
    return this.inModule(keys, importer, name, sense, seen);
  }

  inModule(keys: string[], importer: File, name: string, sense: Sense, seen = new Set<string>()): Value {
    const inner = keys.map((key) => submoduleKey(key, name));
    const nests = hasSubmodules(importer.stored.references);
    const misses = this.loaded.misses;
    const exported = this.exported(keys, importer, name, sense, seen);
    if (exported) return exported;
    if (this.loaded.misses > misses) this.definers(name);

    const [ours] = this.modules.files(keys, importer);
    const isOurs = ours !== undefined;
    const type = isOurs ? undefined : this.typeAt(keys, importer);
    if (type) return withRule(this.evaluator.member(type, name, sense), "import");
    // A folder need not be a module itself for there to be modules in it.
    if (nests && (this.modules.files(inner, importer).length > 0 || !isOurs)) {
      return { is: "module", keys: inner, importer, rule: "import" };
    }
    if (!isOurs) return { is: "foreign", name };
    const whole = this.exported(keys, importer, DEFAULT_EXPORT, "value", seen);
    return whole
      ? withRule(this.evaluator.member(whole, name, sense), "import")
      : { is: "unknown", lackedBy: ours.root };
  }

  /** What a module offers under a name, if anything. */
  exported(keys: string[], importer: File, name: string, sense: Sense, seen = new Set<string>()): Value | undefined {
    const { files, rule } = this.modules.find(keys, importer);
    const value = this.#inFiles(files, importer, { name, sense, seen }, false);
    return value && withRule(value, rule);
  }

  /** The definitions of a name anywhere in the project. Undefined if it is very common. */
  definers(name: string): Node[] | undefined {
    const { loaded } = this;
    const misses = loaded.misses;
    const found = loaded.find(definersLookup(name));
    if (!found.complete) return loaded.misses > misses ? [] : undefined;
    return found.files.flatMap((file) => file.named(name)).filter(({ isTest }) => !isTest);
  }

  /** In `import shop.Cart.Line` or `import static shop.Cart.*`, what is spelt as a module is a type. */
  typeAt(keys: string[], importer: File): Value | undefined {
    if (!importer.looksUp("qualified-names") && !importer.looksUp("imported-members")) return undefined;
    return best(keys.map((key) => this.#typeAt(key, importer)));
  }

  #typeAt(key: string, importer: File): Value | undefined {
    const [, outer, name] = /^(\/.*?)\/?(?<=\/)(\p{Lu}[^/]*)$/u.exec(key) ?? [];
    if (!outer || !name) return undefined;
    // Looking for the type may lead through the very import that names it.
    if (this.#typesSought.has(key)) return undefined;
    this.#typesSought.add(key);
    const type = this.inModule([outer], importer, name, "type");
    this.#typesSought.delete(key);
    return type.is === "definition" ? type : undefined;
  }

  #inFiles(files: File[], importer: File, search: Search, byWildcard: boolean): Value | undefined {
    const { name, sense, seen } = search;
    const offering = files.filter((file) => this.#mayOffer(file, name) && !seen.has(`${name} ${file.path}`));
    const unseen = nearestFirst(offering, importer, ({ path }) => path);
    for (const file of unseen) {
      seen.add(`${name} ${file.path}`);
      const value = this.#offeredBy(file, search);
      if (value) return value;
    }
    for (const file of name === DEFAULT_EXPORT ? [] : unseen) {
      const value = this.#inWildcards(file, this.#passedOn(file, EVERY_NAME), search);
      if (value) return value;
    }
    const hidden = byWildcard ? [] : unseen.flatMap((file) => topLevel(file, name));
    return definitionValue(hidden, sense, "import");
  }

  /** What a file itself defines, exports or passes on under the name. */
  #offeredBy(file: File, { name, sense, seen }: Search): Value | undefined {
    const own = topLevel(file, name).filter(({ hidden }) => !hidden);
    const expression = file.exports.get(name);
    if (expression && own.length === 0) return this.evaluator.evaluate(file.root, expression, sense);
    const passedOn = this.#passedOn(file, name).map((each) => this.imported(each, file, sense, seen));
    return definitionValue(own, sense, "import") ?? best(passedOn);
  }

  /** A quick test, since a package may have hundreds of files. */
  #mayOffer(file: File, name: string): boolean {
    const isNamed = file.root.childrenNamed(name).length > 0 || file.exports.has(name) || file.bindings.has(name);
    return isNamed || this.#passedOn(file, EVERY_NAME).length > 0;
  }

  #passedOn(file: File, name: string): Import[] {
    const transitive = file.looksUp("transitive-imports");
    return (file.bindings.get(name) ?? []).filter(({ exported }) => exported || transitive);
  }

  #inWildcards(file: File, wildcards: Import[], search: Search): Value | undefined {
    const { name, sense } = search;
    const modules = wildcards.map(({ module, line }) => ({ keys: module, line, ...this.modules.find(module, file) }));
    for (const { keys, files, line, rule } of modules) {
      const type = line === undefined ? undefined : this.typeAt(keys, file);
      const member = type && this.evaluator.member(type, name, sense);
      const value = member?.is === "definition" ? member : this.#inFiles(files, file, search, true);
      const isOfPackage = line === undefined && value && "node" in value && files.includes(value.node.file);
      if (value) return withRule(value, isOfPackage ? "package" : rule);
      // Every name of a folder of mounts includes the packages that manifests mount there.
      const mounted = keys.map((key) => submoduleKey(key, name)).filter((key) => this.modules.mountsAt(key).length > 0);
      if (mounted.length > 0) return { is: "module", keys: mounted, importer: file, rule: "import" };
    }
    return undefined;
  }

  #included(file: File, { name, sense }: Search): Value | undefined {
    const definers = this.loaded.list(definersLookup(name));
    const paths = definers.length > MAX_DEFINING_FILES ? undefined : definers.map(({ path }) => path);
    for (const included of includedFiles(this.loaded, this.modules, file, paths)) {
      const offered = topLevel(included, name).filter(({ hidden }) => !hidden);
      if (offered.length > 0) return definitionValue(offered, sense, "import");
    }
    return undefined;
  }

  /** The imported module that calls itself so, where the path of its import does not tell. */
  #moduleCalled(name: string, file: File): Value | undefined {
    const [stated] = (file.bindings.get(DECLARED_NAME) ?? []).filter(({ module }) =>
      this.modules.files(module, file).some(({ stored }) => stored.references.moduleName === name),
    );
    return stated && this.imported(stated, file, "value");
  }

  #declaredGlobal(file: File, { name, sense }: Search): Value | undefined {
    if (!file.looksUp("declared-globals")) return undefined;
    const declaring = this.modules.files([GLOBALS_KEY], file).filter((each) => each.declaresGlobal(name));
    const [nearest] = nearestFirst(declaring, file, ({ path }) => path);
    return nearest && definitionValue(topLevel(nearest, name), sense, "global");
  }

  #global(file: File, { name, sense }: Search): Value | undefined {
    const onlyMacros = !file.looksUp("globals");
    if (onlyMacros && !(file.looksUp("global-macros") && sense === "callee")) return undefined;
    const candidates = (this.definers(name) ?? [])
      .filter((node) => node.file.family === file.family && !node.hidden && !isMember(node) && isAtTop(node))
      .filter(({ kind }) => !onlyMacros || kind === "macro");
    // Of several, `definitionValue` takes the last.
    return definitionValue(nearestFirst(candidates, file, (node) => node.file.path).reverse(), sense, "global");
  }
}

function topLevel({ root }: File, name: string): Node[] {
  return root.childrenNamed(name).filter((node) => !isMember(node));
}

function isAtTop({ parent }: Node): boolean {
  return parent === undefined || parent.kind === "file" || (isOpen(parent) && isAtTop(parent));
}

function isOpen({ kind, file }: Node): boolean {
  return kind === "module" || (kind === "enum" && file.looksUp("open-enums"));
}
