/** Each language's compiler, asked again and again for the errors in a folder. They are looked for on `PATH`. */
import { spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Language } from "./subjects.ts";

export interface CompileError {
  path: string;
  line: number;
  message: string;
}

export interface Compiler {
  errors(): Promise<CompileError[]>;
  close(): void;
}

/** `path:line:…` or `path(line,column): …`, after any word for the severity. */
const ERROR_LINE = /^(?:ERROR )?([\w./-]+)[:(](\d+)\S* (?!warning)(.*)/gm;

function errorsIn(output: string): CompileError[] {
  return [...output.matchAll(ERROR_LINE)].map(([, path = "", line, message = ""]) => ({
    path,
    line: Number(line),
    message,
  }));
}

function command(cwd: string, program: string, args: string[]): Compiler {
  return {
    async errors() {
      const { stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1e8 });
      if (error) throw error;
      return errorsIn(`${stdout}\n${stderr}`);
    },
    close() {},
  };
}

/** A program that compiles once for each line that it reads, and ends its errors with a dot. */
function server(cwd: string, program: string, args: string[]): Compiler {
  const child = spawn(program, args, { cwd, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async errors() {
      child.stdin.write("\n");
      const output: string[] = [];
      for (let next = await lines.next(); next.value !== "."; next = await lines.next()) {
        if (next.done) throw new Error(`${program} has ended.`);
        output.push(next.value);
      }
      return errorsIn(output.join("\n"));
    },
    close: () => child.stdin.end(),
  };
}

export function compilerFor(language: Language, root: string): Compiler {
  const helper = (name: string): string => resolve("bench/changes", name);
  switch (language) {
    case "typescript": {
      const options = { strict: true, noImplicitAny: false, noEmit: true, skipLibCheck: true, types: [] };
      const modules = { lib: ["es2022"], module: "preserve", allowImportingTsExtensions: true };
      writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions: { ...options, ...modules } }));
      return command(root, resolve("node_modules/.bin/tsc"), ["--pretty", "false", "--singleThreaded"]);
    }
    case "python":
      writeFileSync(join(root, "pyrefly.toml"), 'search-path = ["src"]\nskip-interpreter-query = true\n');
      return command(root, "pyrefly", ["check", "--threads", "1", "--output-format", "min-text"]);
    case "go":
      return server(root, "go", ["run", helper("go-errors.go")]);
    case "java":
      return server(root, "java", ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", helper("JavaErrors.java")]);
    case "rust": {
      const options = [
        "--edition=2021",
        "--crate-type=lib",
        "--emit=metadata",
        "--cap-lints=allow",
        '--cfg=feature="std"',
      ];
      return command(root, "rustc", [...options, "--error-format=short", "src/lib.rs"]);
    }
  }
}
