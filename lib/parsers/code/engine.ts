/**
 * Makes a parser from a language's tree-sitter query. Each pattern has a role (left), and may capture parts (right).
 * Where two patterns of one role match the same name, the earlier wins. Other captures, such as `@_word`, are ignored.
 * A capture that takes several nodes of one match runs from the first to the last.
 *
 * Structure
 *   @definition.KIND   the whole definition. KIND is one of DEFINITION_KINDS. A function in a type becomes a method,
 *                      a variable there a property, and a variable or constant in a function or scope a local.
 *                        @name       its name
 *                        @signature  what tells overloads apart
 *                        @type       the type that it holds or returns, or else @value, the expression that it holds
 *                        @owner      its type, when it is declared outside it: a Go receiver, `A` in C++'s `A::f`
 *                        @extended   like @owner, but it keeps its own name: the `this` parameter in C#
 *                        @private    any node; importing every name does not bring it
 *                        @typeonly   any node; a value of the same name is something else
 *   @extension         a block that adds members to the type @owner: Rust's `impl`, Swift's `extension`
 *   @scope             an unnamed function or block with variables of its own
 *   @doc               a comment or attribute. Those directly above a definition become its first lines.
 *   @package           the name that the file declares for its package; it becomes `Place.package`
 *
 * Values, which tell what `x` is in `x.close()`
 *   @local             the name of a parameter or variable, with @type or @value if known, and @member if it takes
 *                      that member of them. `@local.type` is a type parameter.
 *   @field             a field of the enclosing type that is no definition, with @type or @value. With @receiver, it
 *                      counts only if that is `this`.
 *   @return            an expression that the enclosing function returns
 *
 * Uses
 *   @call              the whole call, with @name (which may be a path, `a::b`) and perhaps @receiver
 *   @call.word         likewise, with a name that is taken whole: Ruby's `empty?`, Bash's `log::info`
 *   @call.not          a @name that a later pattern would take for a call
 *   @reference         any other use of a name or path, or a node with @receiver and @name; `@reference.type` of types
 *   @extends, @implements   a base of the enclosing definition or extension
 *
 * Modules. The role is on the specifier, which `Language.locate` turns into module keys.
 *   @import            with @name, takes that name; with @alias, calls the name or the module so; else binds nothing
 *   @import.all        takes every name: a wildcard, an `#include`, a `using`
 *   @import.default    takes the default export as @alias
 *   @import.member     the specifier's last segment is the name taken: Java's `import a.b.C`
 *   @import.last       the module is known by its last segment, or by @alias: Go's `import "a/b"`
 *   @import.tree       paths that branch in braces, with aliases and wildcards: Rust's `use a::{b as c, d::*}`
 *                        @exported   any node; the import is also an export
 *   @export            an expression that is exported under its own text or @alias; `@export.default` as the default
 *   @public            a statement that exports its definitions. If a file has any, its other definitions are private.
 */
import type { Parser, Structure } from "../parser.ts";
import { readMatches } from "./captures.ts";
import { type LoadedGrammar, loadGrammar, TooComplex, TooSlow, withMatches } from "./grammar.ts";
import type { Language } from "./language.ts";
import { Outline } from "./outline.ts";
import { ReferenceReader } from "./references.ts";
import { Source } from "./source.ts";

export function codeParser(language: Language): Parser {
  let grammar: Promise<LoadedGrammar> | undefined;
  return {
    async parse(text, path) {
      grammar ??= loadGrammar(language).catch((error: unknown) => {
        // A process that stays up finds the grammar once it has been installed.
        grammar = undefined;
        throw error;
      });
      try {
        return readStructure(language, await grammar, text, path);
      } catch (error) {
        if (!(error instanceof TooComplex)) throw error;
        const diagnostics = [`Indexed as plain lines, because ${error.message}.`];
        return { definitions: [], diagnostics, provisional: error instanceof TooSlow };
      }
    },
  };
}

function readStructure(language: Language, grammar: LoadedGrammar, text: string, path: string): Structure {
  const { matches, errorLine } = withMatches(grammar, language.prepare?.(text) ?? text, (found, errorLine) => ({
    matches: readMatches(found, grammar.query.captureNames),
    errorLine,
  }));
  const source = new Source(text);
  const outline = new Outline(source, matches);
  const reader = new ReferenceReader(language, source, matches, outline);
  const references = reader.read(path);
  const syntax = errorLine ? [`Syntax error at line ${errorLine}; definitions near it may be missing.`] : [];
  return { definitions: outline.definitions, references, diagnostics: [...syntax, ...reader.diagnostics] };
}
