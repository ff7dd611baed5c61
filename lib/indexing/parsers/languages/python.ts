import { IMPORT_ROOT } from "../../../model/references.ts";
import { codeParser } from "../code/engine.ts";
import type { Calling, Place } from "../code/language.ts";
import { fileKey, folderKey, relativeKey, segmentsKey } from "../code/module-keys.ts";

const FUNCTION = "(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type)";

const query = `
(decorated_definition definition: (class_definition name: (_) @name)) @definition.class
(decorated_definition definition: ${FUNCTION}) @definition.function
(class_definition name: (_) @name) @definition.class
${FUNCTION} @definition.function
; A type variable stands for its bound, or for anything.
((assignment left: (identifier) @name right: (call function: (_) @_maker
  arguments: (_ (keyword_argument name: (_) @_bound value: (_) @type)))) @definition.variable
  (#match? @_maker "TypeVar$") (#eq? @_bound "bound"))
((assignment left: (identifier) @name right: (call function: (_) @_maker)) @definition.variable
  (#match? @_maker "TypeVar$"))
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(type_alias_statement left: (type (identifier) @name)) @definition.type
(comment) @doc
[(expression_statement (string) @quotation) (assignment right: (string) @quotation)]
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
[(list_splat_pattern (identifier) @local) (dictionary_splat_pattern (identifier) @local)]
(default_parameter name: (identifier) @local)
(typed_parameter . (identifier) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
((for_statement left: (pattern_list (_) (identifier) @local)
  right: (call function: (attribute object: (_) @each attribute: (_) @_items))) (#eq? @_items "items"))
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(for_statement left: (identifier) @local right: (_) @each)
(for_in_clause left: (identifier) @local right: (_) @each)
(named_expression name: (_) @local value: (_) @value)
(with_statement "async" (_ (with_item (as_pattern . (_) @value @via.__aenter__ alias: (_ (identifier) @local)))))
(with_item (as_pattern . (_) @value @via.__enter__ alias: (_ (identifier) @local)))
(except_clause (as_pattern . [(identifier) (attribute)] @type alias: (_ (identifier) @local)))
(as_pattern_target (identifier) @local)
[(global_statement (identifier) @local.not) (nonlocal_statement (identifier) @local.not)]
(assignment left: (attribute object: (identifier) @receiver attribute: (_) @field) type: (_)? @type right: (_) @value)
(return_statement (_) @return)
((decorated_definition
  (decorator (call function: (_) @_mark arguments: (_ (keyword_argument name: (_) @_key value: (string) @alias))))
  definition: (function_definition name: (_) @export)) (#match? @_mark "fixture$") (#eq? @_key "name"))

(call function: [(identifier) @name (attribute object: (_) @receiver attribute: (_) @name)]) @call
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @extends))
(decorator [(identifier) (attribute)] @call)
(primary_expression/identifier) @reference
(attribute object: [(call) (subscript)] @receiver attribute: (_) @name) @reference
(augmented_assignment left: (identifier) @reference)
(case_pattern [(dotted_name) @reference (class_pattern (dotted_name) @reference)])

(import_statement name: (dotted_name . (identifier) @import @alias))
(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (_) @import alias: (_) @alias))
(import_from_statement module_name: (_) @import name: (dotted_name) @name)
(import_from_statement module_name: (_) @import name: (aliased_import name: (_) @name alias: (_) @alias))
(import_from_statement module_name: (_) @import.all (wildcard_import))
`;

const BUILTINS = `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
  complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
  __import__ _ reveal_type unicode xrange long unichr raw_input execfile cmp basestring buffer file
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError EncodingWarning EnvironmentError Exception ExceptionGroup
  FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning
  IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError
  ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError OverflowError PendingDeprecationWarning
  PermissionError ProcessLookupError PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError
  RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError
  TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError
  UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError`;

/** The decorators that leave a function's parameters as they are. */
const PLAIN_DECORATOR =
  /^(?:staticmethod|classmethod|abstractmethod|override|final|(?:async)?contextmanager|(?:lru_)?cache|deprecated)$/;

function callingOf(head: string, isMethod: boolean): Calling {
  const decorators = [...head.matchAll(/^\s*@(?:\w+\.)*(\w+)/gm)].map(([, name = ""]) => name);
  const isDecorated = decorators.some((name) => !PLAIN_DECORATOR.test(name));
  if (!isMethod || decorators.includes("staticmethod")) return { first: "argument", isDecorated };
  return { first: decorators.includes("classmethod") ? "type" : "instance", isDecorated };
}

/** pytest fills a parameter of a test or a fixture, unless `parametrize` names it. */
function isInjected(parameter: string, functionName: string, head: string): boolean {
  if (!functionName.startsWith("test") && !/@(?:[\w.]*fixture\b|(?:given|when|then)\()/.test(head)) return false;
  if (parameter === "self" || parameter === "cls") return false;
  const named = head.match(/(?<=parametrize\(\s*)(?:"[^"]*"|'[^']*'|[[(][^\])]*)/g) ?? [];
  return /\bindirect\b/.test(head) || !named.some((list) => list.split(/\W+/).includes(parameter));
}

/** The conftest.py of a file's folder, and of each folder above it. */
function conftestKeys({ path }: Place): string[] {
  const keys = path.split("/").map((_, up) => relativeKey(path, `${"../".repeat(up)}conftest`));
  return keys.filter((key) => key !== fileKey(path));
}

export const python = codeParser({
  language: "python",
  grammar: "python",
  query,
  lookups: ["transitive-imports", "submodules", "top-level-modules"],
  parameterStyle: "name: type",
  argumentNameMark: "=",
  callingOf,
  builtins: BUILTINS,
  quoting: `# """ ''' " '`,
  lacksTypeArguments: true,
  constructors: ["__init__", "__new__"],
  hoistsLocals: true,
  injection: { isInjected, providers: conftestKeys },
  callOperator: "__call__",
  isPrivate: (name) => name.startsWith("__") && !name.endsWith("__"),
  commonMembers: `get items keys values pop update copy append extend insert remove add clear setdefault sort index count
    join split strip replace format encode decode lower upper startswith read write close flush`,
  selfNames: ["self", "cls", "Self"],
  baseNames: ["super"],
  wrapperTypes: ["Optional", "Final", "ClassVar", "Annotated", "Awaitable", "Type", "type"],
  modules: ({ path }) => [fileKey(path).replace(/\/__init__$/, "") || "/"],
  amend: (references, { path }) =>
    /(?:^|\/)(?:setup|manage)\.py$/.test(path)
      ? { ...references, mounts: [[IMPORT_ROOT, folderKey(path)]] }
      : references,
  locate(specifier, { path }) {
    const dots = specifier.search(/[^.]|$/);
    const key = segmentsKey(specifier);
    return [dots === 0 ? key : relativeKey(path, "../".repeat(dots - 1) + key)];
  },
});
