import type { FileKind } from "../../model/structure.ts";
import type { Parser } from "./parser.ts";

/** All that is known about a kind of file without loading its parser. */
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
  /** Without a parser, a file is indexed by lines. */
  load?(): Promise<Parser>;
}

/** The version of `code/`, which every programming language is parsed by. */
export const ENGINE_VERSION = 2;
/** Notebooks are parsed by it too, and their version includes it. */
const PYTHON_VERSION = 2;

const code = (language: string, version: number, files: string, load: Format["load"]): Format => {
  return { language, kind: "code", version, files, load };
};
const config = (language: string, version: number, files: string, load: Format["load"]): Format => {
  return { language, kind: "config", version, files, load };
};
const document = (language: string, version: number, files: string, load: Format["load"]): Format => {
  return { language, kind: "document", version, files, load };
};
const plain = (language: string, kind: FileKind, files: string): Format => ({ language, kind, version: 1, files });

// biome-ignore format: a table, with two lines a row
export const FORMATS: Format[] = [
  code("typescript", 3, "*.ts *.tsx *.mts *.cts #!deno #!tsx #!bun",
    async () => (await import("./languages/typescript.ts")).typescript),
  code("javascript", 3, "*.js *.mjs *.cjs *.jsx #!node",
    async () => (await import("./languages/javascript.ts")).javascript),
  code("vue", 1, "*.vue",
    async () => (await import("./languages/components.ts")).vue),
  code("svelte", 1, "*.svelte",
    async () => (await import("./languages/components.ts")).svelte),
  code("astro", 1, "*.astro",
    async () => (await import("./languages/components.ts")).astro),
  code("python", PYTHON_VERSION, "*.py *.pyi *.pyw #!python",
    async () => (await import("./languages/python.ts")).python),
  code("go", 2, "*.go",
    async () => (await import("./languages/go.ts")).go),
  code("rust", 2, "*.rs",
    async () => (await import("./languages/rust.ts")).rust),
  code("java", 2, "*.java",
    async () => (await import("./languages/java.ts")).java),
  code("kotlin", 2, "*.kt *.kts",
    async () => (await import("./languages/kotlin.ts")).kotlin),
  code("scala", 2, "*.scala *.sc *.sbt",
    async () => (await import("./languages/scala.ts")).scala),
  code("c", 2, "*.c",
    async () => (await import("./languages/c.ts")).c),
  code("c", 2, "*.h",
    async () => (await import("./languages/cpp.ts")).header),
  code("cpp", 2, "*.cpp *.cc *.cxx *.c++ *.hpp *.hh *.hxx *.ipp *.inl *.cppm *.cu *.cuh",
    async () => (await import("./languages/cpp.ts")).cpp),
  code("csharp", 2, "*.cs *.csx",
    async () => (await import("./languages/csharp.ts")).csharp),
  code("swift", 2, "*.swift",
    async () => (await import("./languages/swift.ts")).swift),
  code("ruby", 2, "*.rb *.rake *.gemspec *.ru Gemfile Rakefile Guardfile Podfile Vagrantfile #!ruby",
    async () => (await import("./languages/ruby.ts")).ruby),
  code("php", 2, "*.php *.phtml #!php",
    async () => (await import("./languages/php.ts")).php),
  code("elixir", 2, "*.ex *.exs #!elixir",
    async () => (await import("./languages/elixir.ts")).elixir),
  code("lua", 2, "*.lua *.rockspec #!lua #!luajit",
    async () => (await import("./languages/lua.ts")).lua),
  code("bash", 2, "*.sh *.bash *.zsh *.ksh .bashrc .bash_profile .profile .zshrc #!bash #!sh #!zsh #!ksh #!dash",
    async () => (await import("./languages/bash.ts")).bash),
  code("dart", 1, "*.dart",
    async () => (await import("./languages/dart.ts")).dart),
  code("sql", 1, "*.sql *.ddl *.pgsql *.psql",
    async () => (await import("./languages/sql.ts")).sql),
  code("protobuf", 1, "*.proto",
    async () => (await import("./languages/protobuf.ts")).protobuf),
  code("graphql", 1, "*.graphql *.graphqls *.gql",
    async () => (await import("./languages/graphql.ts")).graphql),
  { ...code("jupyter", 1 + PYTHON_VERSION, "*.ipynb",
    async () => (await import("./documents/notebook.ts")).notebook), extracted: true },

  config("terraform", 1 + ENGINE_VERSION, "*.tf *.tofu",
    async () => (await import("./languages/terraform.ts")).terraform),
  config("yaml", 2, "pubspec.yaml",
    async () => (await import("./languages/dart.ts")).pubspec),
  config("gomod", 2, "go.mod",
    async () => (await import("./languages/go.ts")).goModule),
  config("toml", 2, "Cargo.toml",
    async () => (await import("./languages/manifests.ts")).cargo),
  config("toml", 2, "pyproject.toml",
    async () => (await import("./languages/manifests.ts")).pyproject),
  config("json", 3, "package.json tsconfig.json tsconfig.base.json tsconfig.app.json jsconfig.json",
    async () => (await import("./languages/javascript-manifests.ts")).javascriptManifests),
  config("json", 2, "*.json *.jsonc *.webmanifest *.code-workspace *.avsc .babelrc .swcrc .jshintrc",
    async () => (await import("./documents/json.ts")).json),
  config("yaml", 1, "*.yaml *.yml *.cff .clang-format .clang-tidy",
    async () => (await import("./documents/yaml.ts")).yaml),
  config("toml", 1, "*.toml Pipfile",
    async () => (await import("./documents/toml.ts")).toml),

  document("markdown", 1, "*.md *.markdown *.mdx *.mdc *.mkd",
    async () => (await import("./documents/markdown.ts")).markdown),
  document("restructuredtext", 1, "*.rst",
    async () => (await import("./documents/restructuredtext.ts")).restructuredText),
  { ...document("pdf", 2, "*.pdf",
    async () => (await import("./documents/pdf.ts")).pdf), extracted: true },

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
  plain("html", "code", "*.html *.htm *.xhtml"),
  plain("css", "code", "*.css *.scss *.sass *.less"),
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
  plain("powershell", "code", "*.ps1 *.psm1"),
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
