/**
 * Makes a parser from a language's tree-sitter query. Each pattern has a role (left), and may capture parts (right).
 * Where two patterns of one role match the same name, the earlier wins. Other captures, such as `@_word`, are ignored.
 * A capture that takes several nodes of one match runs from the first to the last.
 *
 * Structure
 *   @definition.KIND   the whole definition. KIND is one of DEFINITION_KINDS. A function in a type becomes a method,
 *                      a variable there a property, and a variable or constant in a function or scope a local.
 *                        @name       its name
 *                        @signature  what tells overloads apart; in brackets, it is also the @parameters
 *                        @parameters the list, which is read from its text by `Language.parameterStyle`
 *                        @type       the type that it holds or returns, or else @value, the expression that it holds
 *                        @owner      its type, when it is declared outside it: a Go receiver, `A` in C++'s `A::f`
 *                        @extended   like @owner, but it keeps its own name: the `this` parameter in C#
 *                        @private    any node; importing every name does not bring it
 *                        @partial    any node; the type goes on in other files
 *   @definition.test   a block of a test framework. Its @name is its title, which code cannot use.
 *   @accessor.get, @accessor.set   a field with @name and @type, for which that method is generated
 *   @extension         a block that adds members to the type @owner: Rust's `impl`, Swift's `extension`
 *   @scope             an unnamed function or block with variables of its own
 *                        @base       for both: the type that its methods implement. A scope with one is a class.
 *   @scope.not         a block that a later pattern would take for a scope, and that is the body of a type
 *   @quotation         a string that may run over several lines
 *   @doc               a comment or attribute. Those directly above a definition become its first lines.
 *   @package           the name that the file declares for its package; it becomes `Place.package`
 *
 * Values, which tell what `x` is in `x.close()`
 *   @whole             with @local: the value that it is one part of, within which its name still means another thing
 *   @local             the name of a parameter or variable, with @type or @value if known, or with @each, the list of
 *                      which it is an element. With `@via.NAME`, it is what that method of the value returns.
 *   @local.type        a type parameter, with its bound as @type
 *   @local.not         a name that the function assigns to but does not own: Python's `global`
 *   @field             a field of the enclosing type that is no definition, with @type or @value. With @receiver, it
 *                      counts only if that is `this`.
 *   @field.declarator  likewise, written as C declares it. A pattern for each form would be slow to compile.
 *   @callback          a block that is passed to the method @name of @receiver, with its first @parameter, if any
 *   @slot              a name that is put into the field @name, or else stands in the @list of a struct's fields. The
 *                      struct is @receiver, or of the @type, or else of the type of the variable that is declared.
 *   @return            an expression that the enclosing function returns
 *
 * Uses
 *   @call              the whole call, with @name (which may be a path, `a::b`) and perhaps @receiver
 *   @call.word         likewise, with a name that is taken whole: Ruby's `empty?`, Bash's `log::info`
 *   @call.base         a call of the base's constructor: `super(…)`
 *   @call.member       a call of the method @name on a value that is not written: Ruby's `&:total`
 *   @call.inferred     a call of the type that is expected there, or of its member @name: `new()`, `.empty()`
 *   @call.constructs   a declaration that constructs the type @name. Any arguments follow @before.
 *   @call.not          a @name that a later pattern would take for a call
 *   @reference         any other use of a name or path, or a node with @receiver and @name; `@reference.type` of types
 *                      The members that follow a name in the text are uses too, and a name that follows a dot or
 *                      stands in an import is passed over. So `(identifier) @reference` finds every use of a value.
 *   @reference.annotation   a type that annotates. `@reference.member` and `@reference.inferred` are as for calls.
 *   @reference.not     a name that is no use, such as the label of an argument
 *   @tokens            code that the grammar leaves unparsed, as in a macro. Its calls and names are read as text.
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
 */
import type { Parser, Structure } from "../parser.ts";
import { Brackets, listSyntaxOf } from "./brackets.ts";
import { addCallbackMatches } from "./callbacks.ts";
import { readMatches } from "./captures.ts";
import { type LoadedGrammar, loadGrammar, TooComplex, TooSlow, withMatches } from "./grammar.ts";
import type { Language } from "./language.ts";
import { Outline } from "./outline.ts";
import { ReferenceReader } from "./references.ts";
import { Source } from "./source.ts";
import { addTokenMatches } from "./tokens.ts";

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
  const brackets = new Brackets(source, listSyntaxOf(language));
  addTokenMatches(matches, source, brackets);
  addCallbackMatches(matches, source, language);
  const outline = new Outline(source, matches);
  const reader = new ReferenceReader({ language, source, brackets, matches, outline });
  const references = reader.read(path);
  const syntax = errorLine ? [`Syntax error at line ${errorLine}; definitions near it may be missing.`] : [];
  return { definitions: outline.definitions, references, diagnostics: [...syntax, ...reader.diagnostics] };
}
