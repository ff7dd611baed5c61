/** The one list of languages and formats. All else that is particular to one is in its parser's file. */
import type { FileKind } from "./structure.ts";

/** What must be known of a kind of file without its parser, which a server cannot load. */
export interface Format {
  /** Lower case; the value that the `language` filter takes. */
  language: string;
  kind: FileKind;
  /** Separated by spaces: extensions (`*.rb`), whole names (`Gemfile`) and programs on a `#!` line (`#!ruby`). */
  files: string;
  /** Raise it when the parser's output changes. The next ingest then parses these files again, and no others. */
  version: number;
  /** Whether its parser has `extractText`, so that the file may be far larger than its text. */
  extracted?: boolean;
  /**
   * A module of lib/indexing/parsers, and after `#` its export, if that is not named like the module.
   * Without a parser, a file is indexed by lines.
   */
  parser?: string;
  /** The paths that its test runners collect. */
  tests?: RegExp;
  traits?: Trait[];
}

/**
 * Where a kind of code differs from most.
 * - `bare-strings`: a string needs no quotes, so a secret may stand anywhere.
 * - `holds-data`: a file may as well be a dump, a report or a run's output.
 * - `holds-settings`: a file may be only settings, so a name such as `secrets` is believed.
 * - `loaded-by-name`: programs read it by its path, and do not import it.
 * - `colon-blocks`: a colon ends a definition's header. Elsewhere one comes before a type.
 */
type Trait = "bare-strings" | "holds-data" | "holds-settings" | "loaded-by-name" | "colon-blocks";

/** The version of lib/indexing/parsers/code, which every programming language is parsed by. */
export const ENGINE_VERSION = 3;
/** Notebooks are parsed by it too, and their version includes it. */
const PYTHON_VERSION = 2;

const row =
  (kind: FileKind) =>
  (language: string, version: number, files: string, parser: string, tests?: RegExp): Format => {
    return { language, kind, version, files, parser, tests };
  };
const code = row("code");
const config = row("config");
const document = row("document");
const plain = (language: string, kind: FileKind, files: string): Format => ({ language, kind, version: 1, files });

const marked = (format: Format, ...traits: Trait[]): Format => ({ ...format, traits });

const SCRIPT_TESTS =
  /(?:[._-](?:tests?|spec|cy)(?:-d)?|(?:^|\/)test[_-][^/]*|^tests?|(?:^|\/)(?:tests?|__tests__|specs?)\/.*)(?<!\.d)\.[cm]?[jt]sx?$/;
const JVM_TESTS =
  /(?:[A-Za-z0-9](?:Tests?|TestCase)|(?:^|\/)\w*[tT]est\/(?:.*\/)?(?:Test\w+|\w+(?:Spec|Suite|IT)))\.(?:java|kt|scala|groovy)$/;
const C_TESTS = /(?:(?:^|\/)test[_-][^/]*|[._-](?:unit)?tests?|[a-z0-9]Tests?)\.(?:c|cc|cpp|cxx)$/;
const XUNIT_TESTS = /(?:[A-Za-z0-9.]Tests?|[a-z0-9]Specs)\.(?:cs|swift|php)$/;
const SPEC_TESTS = /(?:(?:^|\/)(?:test|spec)_(?!helper)[^/]*|_(?:test|spec))\.(?:rb|lua)$/;

// biome-ignore format: a table
export const FORMATS: Format[] = [
  code("typescript", 4, "*.ts *.tsx *.mts *.cts #!deno #!tsx #!bun", "languages/typescript", SCRIPT_TESTS),
  code("javascript", 4, "*.js *.mjs *.cjs *.jsx #!node", "languages/javascript", SCRIPT_TESTS),
  code("vue", 1, "*.vue", "languages/components#vue"),
  code("svelte", 1, "*.svelte", "languages/components#svelte"),
  code("astro", 1, "*.astro", "languages/components#astro"),
  marked(code("python", PYTHON_VERSION, "*.py *.pyi *.pyw #!python",
    "languages/python", /(?:(?:^|\/)(?:(?:unit)?test_[^/]*|tests)|_tests?)\.py$/),
    "colon-blocks"),
  code("go", 2, "*.go", "languages/go", /_test\.go$/),
  code("rust", 2, "*.rs", "languages/rust", /(?:(?:^|\/)tests\/.*|(?:^|[/_])tests|_test)\.rs$/),
  code("java", 2, "*.java", "languages/java", JVM_TESTS),
  code("kotlin", 2, "*.kt *.kts", "languages/kotlin", JVM_TESTS),
  code("scala", 2, "*.scala *.sc *.sbt", "languages/scala", JVM_TESTS),
  code("c", 2, "*.c", "languages/c", C_TESTS),
  code("c", 2, "*.h", "languages/cpp#header"),
  code("cpp", 2, "*.cpp *.cc *.cxx *.c++ *.hpp *.hh *.hxx *.ipp *.inl *.cppm *.cu *.cuh",
    "languages/cpp", C_TESTS),
  code("csharp", 2, "*.cs *.csx", "languages/csharp", XUNIT_TESTS),
  marked(code("razor", 1, "*.razor *.cshtml", "languages/razor"), "bare-strings", "loaded-by-name"),
  code("swift", 2, "*.swift", "languages/swift", XUNIT_TESTS),
  code("ruby", 2, "*.rb *.rake *.gemspec *.ru Gemfile Rakefile Guardfile Podfile Vagrantfile #!ruby",
    "languages/ruby", SPEC_TESTS),
  marked(code("erb", 1, "*.erb", "languages/ruby#erb"),
    "bare-strings", "holds-data", "holds-settings", "loaded-by-name"),
  code("php", 2, "*.php *.phtml #!php", "languages/php", XUNIT_TESTS),
  code("elixir", 2, "*.ex *.exs #!elixir", "languages/elixir", /_test\.exs$/),
  code("lua", 2, "*.lua *.rockspec #!lua #!luajit", "languages/lua", SPEC_TESTS),
  marked(code("bash", 2, "*.sh *.bash *.zsh *.ksh .bashrc .bash_profile .profile .zshrc #!bash #!sh #!zsh #!ksh #!dash",
    "languages/bash", /(?:(?:(?:^|\/)test[_-][^/]*|[._-]test)\.(?:sh|bash)|\.bats)$/),
    "bare-strings", "holds-settings"),
  code("dart", 1, "*.dart", "languages/dart", /_test\.dart$/),
  marked(code("sql", 1, "*.sql *.ddl *.pgsql *.psql", "languages/sql"), "holds-data", "loaded-by-name"),
  code("protobuf", 1, "*.proto", "languages/protobuf"),
  marked(code("graphql", 1, "*.graphql *.graphqls *.gql", "languages/graphql"), "loaded-by-name"),
  { ...code("jupyter", 1 + PYTHON_VERSION, "*.ipynb", "documents/notebook"), extracted: true,
    traits: ["bare-strings", "holds-data", "colon-blocks"] },

  config("terraform", 1 + ENGINE_VERSION, "*.tf *.tofu", "languages/terraform"),
  config("yaml", 2, "pubspec.yaml", "languages/dart#pubspec"),
  config("gomod", 2, "go.mod", "languages/go#goModule"),
  config("toml", 2, "Cargo.toml", "languages/manifests#cargo"),
  config("toml", 2, "pyproject.toml", "languages/manifests#pyproject"),
  config("json", 4, "*.json *.jsonc *.webmanifest *.code-workspace *.avsc .babelrc .swcrc .jshintrc",
    "languages/javascript-manifests#javascriptManifests"),
  config("yaml", 1, "*.yaml *.yml *.cff .clang-format .clang-tidy", "documents/yaml"),
  config("toml", 1, "*.toml Pipfile", "documents/toml"),

  document("markdown", 1, "*.md *.markdown *.mdx *.mdc *.mkd", "documents/markdown"),
  document("restructuredtext", 1, "*.rst", "documents/restructuredtext#restructuredText"),
  { ...document("pdf", 2, "*.pdf", "documents/pdf"), extracted: true },

  plain("log", "log", "*.log"),
  plain("text", "text", "*.txt LICENSE COPYING NOTICE AUTHORS"),
  plain("text", "document", "README CHANGELOG ChangeLog CHANGES NEWS INSTALL"),
  plain("csv", "text", "*.csv *.tsv"),
  plain("jsonl", "text", "*.jsonl *.ndjson"),
  plain("diff", "text", "*.diff *.patch"),
  plain("asciidoc", "document", "*.adoc *.asciidoc"),
  plain("org", "document", "*.org"),
  plain("rdoc", "document", "*.rdoc"),
  plain("latex", "document", "*.tex"),
  marked(plain("html", "code", "*.html *.htm *.xhtml"), "bare-strings", "holds-data", "loaded-by-name"),
  marked(plain("css", "code", "*.css *.scss *.sass *.less"), "loaded-by-name"),
  plain("clojure", "code", "*.clj *.cljs *.cljc"),
  plain("erlang", "code", "*.erl *.hrl"),
  plain("fsharp", "code", "*.fs *.fsx"),
  plain("groovy", "code", "*.groovy *.gradle Jenkinsfile"),
  plain("haskell", "code", "*.hs"),
  plain("julia", "code", "*.jl"),
  plain("lisp", "code", "*.el *.lisp"),
  plain("objective-c", "code", "*.m *.mm"),
  plain("ocaml", "code", "*.ml *.mli"),
  plain("perl", "code", "*.pl *.pm"),
  marked(plain("powershell", "code", "*.ps1 *.psm1"), "bare-strings"),
  plain("r", "code", "*.r"),
  plain("zig", "code", "*.zig"),
  plain("cmake", "config", "*.cmake CMakeLists.txt"),
  plain("dockerfile", "config", "*.dockerfile Dockerfile Containerfile"),
  plain("makefile", "config", "*.mk *.am Makefile makefile GNUmakefile"),
  plain("terraform", "config", "*.hcl"),
  plain("nix", "config", "*.nix"),
  plain("ini", "config", "*.ini *.cfg *.conf *.properties .editorconfig"),
  plain("xml", "config", "*.xml *.xsd *.plist *.csproj *.props"),
];

const FORMAT_BY_PATTERN = new Map(
  FORMATS.flatMap((format) => format.files.split(" ").map((pattern) => [pattern, format] as const)),
);

/** The format of a file, by its name or else by the `#!` line that `head` starts with. */
export function formatOf(path: string, head = ""): Format | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  const extension = dot > 0 ? name.slice(dot).toLowerCase() : "";
  const byName = FORMAT_BY_PATTERN.get(name) ?? FORMAT_BY_PATTERN.get(`*${extension}`);
  if (byName) return byName;
  const interpreter = /^#!\s*(?:\S*\/)?(?:env\s+(?:-\S+\s+)*)?([a-z]+)/.exec(head)?.[1] ?? "";
  return FORMAT_BY_PATTERN.get(`#!${interpreter}`);
}

export function hasTrait(language: string, trait: Trait): boolean {
  return FORMATS.some((format) => format.language === language && format.traits?.includes(trait));
}
