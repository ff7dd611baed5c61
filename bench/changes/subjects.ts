/** The repositories that are mutated. Each builds with no download. Of each language's two, the second is held out. */
export type Language = "typescript" | "python" | "go" | "java" | "rust";

export interface Subject {
  /** The name of its clone. */
  name: string;
  repository: string;
  commit: string;
  language: Language;
  /** What the compiler is given. */
  source: RegExp;
}

const subject = (language: Language, repository: string, commit: string, source: RegExp): Subject => ({
  name: repository.slice(repository.indexOf("/") + 1),
  ...{ repository, commit, language, source },
});

export const SUBJECTS: Subject[] = [
  subject("typescript", "markedjs/marked", "681373cc", /^src\/.*\.ts$/),
  subject("python", "pallets/click", "2c8cd3ac", /^src\/.*\.py$/),
  subject("go", "go-chi/chi", "735ae2b", /^(?:middleware\/)?\w+\.go$|^go\.mod$/),
  subject("java", "square/javapoet", "b9017a9", /^src\/main\/.*\.java$/),
  subject("rust", "dtolnay/semver", "8591f23", /^src\/(?!serde).*\.rs$/),
  subject("typescript", "mobxjs/mobx", "01211a69", /^packages\/mobx\/src\/.*\.ts$/),
  subject("python", "pallets/jinja", "5ef70112", /^src\/.*\.py$/),
  subject("go", "spf13/pflag", "5fdac2d", /^\w+\.go$|^go\.mod$/),
  subject("java", "stleary/JSON-java", "1795e8c", /^src\/main\/.*\.java$/),
  subject("rust", "netvl/xml-rs", "c949fd4", /^src\/(?!analyze).*\.rs$/),
];

/** With the tests, and the manifests that say where imports lead. */
export const ALL_CODE: Record<Language, RegExp> = {
  typescript: /\.[cm]?tsx?$|(?:package|tsconfig)\.json$/,
  python: /\.py$|pyproject\.toml$/,
  go: /\.go$|go\.mod$/,
  java: /\.java$/,
  rust: /\.rs$|Cargo\.toml$/,
};
