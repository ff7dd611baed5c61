import { expect, test } from "vitest";
import { changes } from "../../lib/tools/changes/changes.ts";
import { changesOf } from "./report.ts";

const dangling = (report) =>
  report.dangling.map(
    ({ source_path, line, name, reason, confidence }) =>
      `${confidence === "resolved" ? "" : "maybe "}${source_path}:${line} ${name} ${reason}`,
  );

const PYTHON = {
  "scale.py": `import os

def weigh(n, unit="g"):
    return os.path.join(n)

def pack():
    return weigh(1)

class Box:
    def __init__(self, size):
        self.size = size

    def fill(self, item):
        return self.size
`,
  "shop.py": `import scale
from scale import Box, weigh as w

def sell(box: Box, other):
    w(1, unit="kg")
    scale.weigh(*other)
    Box.fill(box, 2)
    other.fill(3)
    return Crate(4).fill(box.size)

class Crate(Box):
    def fill(self, item):
        return 0
`,
};
const TYPESCRIPT = {
  "scale.ts": `export function weigh(n: number) {
  return n;
}
export interface Tool {
  use(times: number): void;
}
export class Box {
  constructor(readonly size: number) {}
  fill(item: string) {}
}
export default function tare() {}
`,
  "index.ts": 'export { weigh as heft } from "./scale";\nexport * from "./scale";\n',
  "shop.ts": `import { Box, heft, type Tool } from "./index";
import zero from "./scale";
heft(1);
zero();
new Box(1).fill("a");
class Saw extends Box implements Tool {
  constructor() { super(2); }
  use(times: number) {}
}
`,
};
const GO = {
  "go.mod": "module example.com/post\n\ngo 1.21\n",
  "scale.go": `package post

type Box struct{ Size int }
type Filler interface{ Fill(n int) }

func (b Box) Fill(n int) {}
func weigh(n int) int { return n + 1 }
`,
  "pack.go": "package post\n\nfunc Pack(b Box) int {\n\tb.Fill(b.Size)\n\treturn weigh(1)\n}\n",
};
const JAVA = {
  "post/Scale.java": "package post;\npublic class Scale {\n  public int weigh(int n) { return n; }\n}\n",
  "post/Tool.java": "package post;\npublic interface Tool {\n  void use(int times);\n}\n",
  "post/Pack.java": `package post;
public class Pack implements Tool {
  @Override public void use(int times) {
    new Scale().weigh(times);
  }
}
`,
};
const RUST = {
  "src/lib.rs": `mod scale;
use scale::{Scale, Tool};
struct Saw;
impl Tool for Saw {
    fn cut(&self, n: u8) {}
}
fn pack(s: Scale) {
    s.weigh(1);
    Scale::weigh(&s, 1);
    assert!(scale::tare());
}
`,
  "src/scale.rs": `pub struct Scale;
impl Scale {
    pub fn weigh(&self, n: u8) {}
}
pub trait Tool {
    fn cut(&self, n: u8);
}
pub fn tare() -> bool { true }
`,
};
const C = {
  "scale.h": "int weigh(int n);\n",
  "scale.c": '#include "scale.h"\nint weigh(int n) { return n; }\n',
  "pack.c": '#include "scale.h"\nint pack(void) { return weigh(1); }\n',
};

const CASES = {
  "Python: a renamed function, in its own file and under an alias": {
    files: PYTHON,
    edits: { "scale.py": ["def weigh", "def measure"] },
    broken: ["scale.py:7 weigh renamed", "shop.py:2 weigh renamed", "shop.py:5 w renamed", "shop.py:6 weigh renamed"],
  },
  "Python: a new required parameter": {
    files: PYTHON,
    edits: { "scale.py": ["weigh(n,", "weigh(n, tare,"] },
    broken: ["scale.py:7 weigh signature", "shop.py:5 w signature", "maybe shop.py:6 weigh signature"],
  },
  "Python: a renamed parameter": {
    files: PYTHON,
    edits: { "scale.py": ["unit=", "units="] },
    broken: ["shop.py:5 w signature"],
  },
  "Python: a new optional parameter": { files: PYTHON, edits: { "scale.py": ['"g"', '"g", tare=0'] }, broken: [] },
  "Python: a method's parameter, with its override and a call on an unknown value": {
    files: PYTHON,
    edits: { "scale.py": ["fill(self, item", "fill(self, item, count"] },
    broken: ["shop.py:7 fill signature", "shop.py:12 fill signature", "maybe shop.py:8 fill signature"],
  },
  "Python: a constructor that a subclass inherits": {
    files: PYTHON,
    edits: { "scale.py": ["(self, size", "(self, size, lid"] },
    broken: ["shop.py:9 Crate signature"],
  },
  "Python: a renamed field": {
    files: PYTHON,
    edits: { "scale.py": ["self.size =", "self.volume ="] },
    broken: ["scale.py:14 size removed", "shop.py:9 size removed"],
  },
  "Python: an import that was still needed": {
    files: PYTHON,
    edits: { "scale.py": ["import os", "import sys"] },
    broken: ["scale.py:4 os removed"],
  },
  "Python: new calls of what does not exist, beside those of what does": {
    files: PYTHON,
    edits: { "new.py": "import scale\nprint(len([]))\nwrap(1)\nscale.tare()\nscale.pack(1)\nscale.Box(1).shut()\n" },
    broken: ["new.py:3 wrap removed", "new.py:4 tare removed", "new.py:5 pack signature", "new.py:6 shut removed"],
  },
  "Python: a function that moved and is imported in its old place": {
    files: PYTHON,
    edits: {
      "scale.py": ['def weigh(n, unit="g"):\n    return os.path.join(n)', "from core import weigh"],
      "core.py": 'import os\n\ndef weigh(n, unit="g"):\n    return os.path.join(n)\n',
    },
    broken: [],
  },
  "TypeScript: a function that is no longer exported": {
    files: TYPESCRIPT,
    edits: { "scale.ts": ["export function weigh", "function weigh"] },
    broken: ["index.ts:1 weigh removed", "shop.ts:1 heft removed", "shop.ts:3 heft removed"],
  },
  "TypeScript: a lost export of every name": {
    files: TYPESCRIPT,
    edits: { "index.ts": ['export * from "./scale";', 'export type { Tool } from "./scale";'] },
    broken: ["shop.ts:1 Box removed", "shop.ts:5 Box removed", "shop.ts:6 Box removed", "shop.ts:7 Box removed"],
  },
  "TypeScript: a default export's parameter": {
    files: TYPESCRIPT,
    edits: { "scale.ts": ["tare()", "tare(n: number)"] },
    broken: ["shop.ts:4 zero signature"],
  },
  "TypeScript: a renamed default export": { files: TYPESCRIPT, edits: { "scale.ts": ["tare", "reset"] }, broken: [] },
  "TypeScript: a constructor's parameter": {
    files: TYPESCRIPT,
    edits: { "scale.ts": ["size: number", "size: number, lid: boolean"] },
    broken: ["shop.ts:5 Box signature", "shop.ts:7 Box signature"],
  },
  "TypeScript: a method made private": {
    files: TYPESCRIPT,
    edits: { "scale.ts": ["  fill", "  private fill"] },
    broken: ["shop.ts:5 fill removed"],
  },
  "TypeScript: a new member of an interface": {
    files: TYPESCRIPT,
    edits: { "scale.ts": ["  use(", "  oil(): void;\n  rest?(): void;\n  use("] },
    broken: ["shop.ts:6 oil signature"],
  },
  "Python: a dataclass's new field": {
    files: { "a.py": "@dataclass\nclass Box:\n    size: int\n\nBox(1)\n" },
    edits: { "a.py": ["size: int", "size: int\n    lid: bool"] },
    broken: ["maybe a.py:6 Box signature"],
  },
  "Python: a renamed property that is read on an unknown value": {
    files: {
      "a.py": "class Box:\n    @property\n    def girth(self): ...\n\ndef f(box):\n    return box.girth, 'a.girth'\n",
    },
    edits: { "a.py": ["girth", "width"] },
    broken: ["maybe a.py:6 girth renamed"],
  },
  "TypeScript: an instance's method beside a static one": {
    files: { "a.ts": "class A {\n  run() {}\n  static run() { new A().run(); }\n}\nA.run();\n" },
    edits: { "a.ts": ["  run", "  walk"] },
    broken: ["a.ts:3 run renamed"],
  },
  "Kotlin: a class's new field": {
    files: { "Box.kt": "class Box(val size: Int)\n", "Use.kt": "fun make() = Box(1)\n" },
    edits: { "Box.kt": ["Int", "Int, val lid: Int"] },
    broken: ["maybe Use.kt:1 Box signature"],
  },
  "TypeScript: a class that implements an interface from outside": {
    files: { "a.ts": "class Bag implements Set<string> {\n  has(key: string) {}\n}\n" },
    edits: { "a.ts": ["has", "holds"] },
    broken: ["maybe a.ts:1 Bag renamed"],
  },
  "Python: a method that its class gives a second name": {
    files: { "a.py": "class A:\n    def fail(self): ...\n    __add__ = __sub__ = fail\n" },
    edits: { "a.py": ["fail", "refuse"] },
    broken: ["maybe a.py:3 fail renamed"],
  },
  "Python: a function that imports its own namesake": {
    files: { "a.py": "def show(x):\n    from pprint import show\n", "b.py": "from a import show\n" },
    edits: { "a.py": ["show", "draw"] },
    broken: ["b.py:1 show renamed"],
  },
  "Python: one of two functions that a condition chooses": {
    files: { "a.py": "if A:\n    def f(x): return 1\nelse:\n    def f(x): return 2\nf(1)\n" },
    edits: { "a.py": ["f(x)", "f(x, y)"] },
    broken: ["maybe a.py:5 f signature"],
  },
  "TypeScript: a new call that leaves out optional parameter properties": {
    files: { "a.ts": "export class A {\n  constructor(private size = 1, readonly lid?: boolean) {}\n}\n" },
    edits: { "b.ts": 'import { A } from "./a";\nnew A();\n' },
    broken: [],
  },
  "JavaScript: a new parameter, which nothing enforces": {
    files: { "a.js": "function f(a) {}\nf(1);\n" },
    edits: { "a.js": ["f(a)", "f(a, b)"] },
    broken: ["maybe a.js:2 f signature"],
  },
  "Go: a renamed function of the package": {
    files: GO,
    edits: { "scale.go": ["weigh", "measure"] },
    broken: ["pack.go:5 weigh renamed"],
  },
  "Go: a method's parameter, and the interface that it fitted": {
    files: GO,
    edits: { "scale.go": ["Box) Fill(n", "Box) Fill(n, m"] },
    broken: ["pack.go:4 Fill signature", "maybe scale.go:6 Fill signature"],
  },
  "Go: a renamed field": { files: GO, edits: { "scale.go": ["Size", "Volume"] }, broken: ["pack.go:4 Size removed"] },
  "Java: a deleted class of the package": {
    files: JAVA,
    edits: { "post/Scale.java": null },
    broken: ["post/Pack.java:4 Scale removed"],
  },
  "Java: a first constructor": {
    files: JAVA,
    edits: { "post/Scale.java": ["  public int", "  Scale(int most) {}\n  public int"] },
    broken: ["post/Pack.java:4 Scale signature"],
  },
  "Java: a renamed method of an interface": {
    files: JAVA,
    edits: { "post/Tool.java": ["use", "apply"] },
    broken: ["post/Pack.java:2 apply renamed", "post/Pack.java:3 use renamed"],
  },
  "Java: a new overload": {
    files: JAVA,
    edits: { "post/Scale.java": ["  public int", "  int weigh() { return 0; }\n  public int"] },
    broken: [],
  },
  "Rust: a method's parameter, called both ways": {
    files: RUST,
    edits: { "src/scale.rs": ["weigh(&self,", "weigh(&self, m: u8,"] },
    broken: ["src/lib.rs:8 weigh signature", "src/lib.rs:9 weigh signature"],
  },
  "Rust: a function that is no longer public, called in a macro": {
    files: RUST,
    edits: { "src/scale.rs": ["pub fn tare", "fn tare"] },
    broken: ["src/lib.rs:10 tare removed"],
  },
  "Rust: a renamed method of a trait": {
    files: RUST,
    edits: { "src/scale.rs": ["cut", "saw"] },
    broken: ["src/lib.rs:4 saw renamed", "src/lib.rs:5 cut renamed"],
  },
  "Rust: a new method of a trait, whose impl is not beside its type": {
    files: { ...RUST, "src/lib.rs": RUST["src/lib.rs"].replace("for Saw", "for Scale") },
    edits: { "src/scale.rs": ["    fn cut", "    fn oil(&self);\n    fn rest(&self) {}\n    fn cut"] },
    broken: ["src/lib.rs:4 oil signature"],
  },
  "Java: a class without a name, and an interface from outside": {
    files: { "A.java": "class A {\n  Runnable job = new Runnable() {\n    @Override public void run() {}\n  };\n}\n" },
    edits: { "A.java": ["run", "walk"] },
    broken: ["maybe A.java:2 run renamed", "maybe A.java:3 run renamed"],
  },
  "C: a function renamed with its header": {
    files: C,
    edits: { "scale.h": ["weigh", "measure"], "scale.c": ["weigh", "measure"] },
    broken: ["pack.c:2 weigh renamed"],
  },
  "C: a new parameter": {
    files: C,
    edits: { "scale.h": ["int n", "int n, int m"], "scale.c": ["int n", "int n, int m"] },
    broken: ["pack.c:2 weigh signature"],
  },
};

test.each(Object.entries(CASES))("%s", async (_title, { files, edits, broken }) => {
  expect(dangling(await changesOf(files, edits))).toEqual(broken);
});

/** In each language: a file that defines `weigh` and calls it on its last line, and another that calls it there too. */
const NEIGHBOURS = {
  cs: [
    "namespace P; partial class A { static int weigh(int n) => n;\nint F() => weigh(1); }",
    "namespace P;\npartial class A { int G() => weigh(1); }",
  ],
  kt: ["package p; fun weigh(n: Int) = n\nfun f() = weigh(1)", "package p\nfun g() = weigh(1)"],
  scala: ["package p; def weigh(n: Int) = n\ndef f() = weigh(1)", "package p\ndef g() = weigh(1)"],
  swift: ["func weigh(_ n: Int) -> Int { return n }\nfunc f() { weigh(1) }", "\nfunc g() { weigh(1) }"],
  cpp: ["int weigh(int n) { return n; }\nint f() { return weigh(1); }", "\nint g() { return weigh(1); }"],
  php: ["<?php namespace P; function weigh($n) { return $n; }\nweigh(1);", "<?php namespace P;\nweigh(1);"],
  rb: ["def weigh(n) = n\nweigh(1)", "\nweigh(1)"],
  dart: ["int weigh(int n) => n;\nint f() => weigh(1);", "import 'a.dart';\nint g() => weigh(1);"],
  lua: ["function weigh(n) return n end\nweigh(1)", "\nweigh(1)"],
  sh: ["weigh() { echo $1; }\nweigh 1", "source a.sh\nweigh 1"],
};

test("in every other language too, a renamed function dangles in its own file and beside it", async () => {
  const entries = Object.entries(NEIGHBOURS);
  const files = entries.flatMap(([type, [a, b]]) => [
    [`${type}/a.${type}`, `${a}\n`],
    [`${type}/b.${type}`, `${b}\n`],
  ]);
  const edits = entries.map(([type]) => [`${type}/a.${type}`, ["weigh", "measure"]]);
  const report = await changesOf(Object.fromEntries(files), Object.fromEntries(edits));
  const places = report.dangling.map(({ source_path, line, reason }) => `${source_path}:${line} ${reason}`);
  expect(places.sort()).toEqual(files.map(([path]) => `${path}:2 renamed`).sort());
});

test("the text opens with what is broken, what may be, and what was not checked", async () => {
  const report = await changesOf(PYTHON, { "scale.py": ["weigh(n,", "weigh(n, tare,"] });
  const [verdict, gaps, , ...rest] = changes.render(report).split("\n");
  expect(verdict).toBe("Broken: 2 uses. May be broken: 1 use.");
  expect(gaps).toBe("Not checked: the types that are passed to and returned by `weigh`.");
  expect(rest.slice(0, 2)).toEqual(["Broken (2):", "  `weigh` needs `tare`: scale.py:7"]);
  expect(report.affected).toContainEqual(expect.objectContaining({ qualified_name: "pack", confidence: "resolved" }));
});

test("the broken uses take the room that the other lists leave", async () => {
  const report = await changesOf(
    { "a.py": `def weigh(): ...\n${"weigh()\n".repeat(100)}` },
    { "a.py": ["weigh", "measure"] },
  );
  expect(report.dangling).toHaveLength(100);
});

test("a syntax error makes nothing broken for sure, and is said", async () => {
  const { verdict } = await changesOf(PYTHON, { "scale.py": ["def weigh(n,", "df weigh((n,"] });
  expect(verdict).toMatchObject({ broken: 0, unchecked: [expect.stringContaining("syntax error")] });
});
