/** Reads the places that a report points at: the frames of stack traces, and `path:line` in prose. */

export interface Frame {
  /** As on the reporter's machine, with `/` between its segments. */
  path: string;
  line?: number;
  /** The function's own name, without its owner and without what a compiler added. */
  name?: string;
  /** Its place in its trace: 0 is where the error was raised. */
  depth: number;
  /** Which of the report's traces it is in. */
  trace: number;
}

interface Format {
  /** Has the groups `path`, and perhaps `line` and `name`. */
  pattern: RegExp;
  /** Python prints the call that failed last. The others print it first. */
  isOutermostFirst?: boolean;
  /** For a format that has the function on the line above. Its one group is the name. */
  nameAbove?: RegExp;
  /** For a format that gives a qualified name in place of the folders. */
  pathOf?(name: string, file: string | undefined): string;
}

/** No frame is longer, and the bound keeps the patterns quick on a pasted blob. */
const MAX_LINE_CHARS = 400;
/** A deep recursion repeats itself, so a trace this long has said it all. */
const MAX_FRAMES = 200;
/** Tools print some source between frames. After more lines than this, a frame starts a new trace. */
const MAX_LINES_BETWEEN_FRAMES = 40;

/** A bracket belongs to a path where it encloses a name, as a web framework's `(shop)/` and `[id].tsx` do. */
const IN_PATH = String.raw`(?:[^\s"'\`()<>\[\],]|(?<=[/\\])(?:\([\w.-]+\)|\[+[\w.-]+\]+))`;
/** A path with an extension. One with spaces gives its last stretch, which is the part that is matched. */
const PATH = String.raw`(?<![^\s"'\`(<>\[@=,])(?<path>${IN_PATH}*\.[A-Za-z]\w{0,9})`;
/** As PHP, Perl, shells and people put it. PHP's error pages have `</b> on line <b>`. */
const LINE_IN_WORDS = String.raw`(?:</b>)?["'\`]?[,:]? ?\(?(?:on |at |near )?[Ll]ine:? (?:<b>)?`;
/** .NET translates its traces. These are the words for "at". */
const DOTNET_AT = "at|à|bei|en|em|in|bij|vid|ved|w|v|в|у|konum:|場所|在|於|위치:";

/** `com.shop.Cart.total` in `Cart.java` gives `com/shop/Cart.java`. */
function jvmPath(name: string, file = ""): string {
  return [...name.split(".").slice(0, -2), file].join("/");
}

/** Without debug symbols there is no file, so `Shop.Cart.Total` stands for `Shop/Cart.cs`. */
function dotnetPath(name: string, file: string | undefined): string {
  const member = /[.+]<.*|\.\.c?ctor$|\.[^.]*$/;
  return (
    file ??
    `${name
      .replace(member, "")
      .replace(/[`+].*/, "")
      .replaceAll(".", "/")}.cs`
  );
}

/** The first that matches a line reads it. */
const FORMATS: Format[] = [
  // Python: File "/app/cart.py", line 12, in total
  { pattern: /File "(?<path>[^"]+)", line (?<line>\d+)(?:,? in (?<name>\S+))?/, isOutermostFirst: true },
  // IPython and pytest: ~/app/cart.py in total(self), or app/cart.py:12: in total
  {
    pattern: new RegExp(String.raw`${PATH}(?<=\.pyc?)(?::(?<line>\d+)[:,])? in (?<name>[\w.<>]+)(?:\(|\s*$)`),
    isOutermostFirst: true,
  },
  // Ruby: app/cart.rb:12:in 'block in Cart#total'
  { pattern: new RegExp(String.raw`${PATH}:(?<line>\d+):in [\`'](?:.* in )?(?<name>[^']+)'`) },
  // Java, Kotlin and Scala: at app//com.shop.Cart.total(Cart.java:12)
  {
    pattern: /\bat (?:\S*\/)?(?<name>[\w.$<>-]+)\((?<path>[\w$-]+\.\w+)(?::(?<line>\d+))?\)/,
    pathOf: jvmPath,
  },
  // .NET, in any language: at Shop.Cart.Total(Int32 count) in C:\shop\Cart.cs:line 12
  {
    pattern:
      /(?:^|\s)(?<name>[^\s(]+\.[^\s(]+)\([^()]*\) \S+ (?<path>.+\.(?:cs|fs|vb|cshtml|razor)):\D{0,12}(?<line>\d+)/,
    pathOf: dotnetPath,
  },
  {
    pattern: new RegExp(String.raw`(?:^|\s)(?:${DOTNET_AT}) (?<name>[A-Z][^\s(]*\.[^\s(]+)\([^()]*\)\s*$`),
    pathOf: dotnetPath,
  },
  // Node: at async Cart.total [as sum] (file:///app/cart.js:12:5)
  { pattern: /\bat (?:async |new )*(?<name>[^\s(]+)(?: \[as \S+\])? \((?<path>.+?):(?<line>\d+):\d+\)/ },
  // Rust: "3: shop::cart::Cart::total", and below it "at ./src/cart.rs:12:5"
  { pattern: /^\s*at (?<path>.+\.rs):(?<line>\d+)/, nameAbove: /^\s*\d+:\s+(?:0x\w+ - )?(.+)$/ },
  // Go: "shop.(*Cart).Total(0xc000012345)", and below it "/app/cart.go:12 +0x1d"
  { pattern: /^\s*(?<path>.*\S\.go):(?<line>\d+)(?: \+0x| \(0x|\s*$)/, nameAbove: /^\s*(\S+)\([^()]*\)\s*$/ },
  // Anywhere else: cart.ts:12, Cart.php(12), a link that ends in cart.py#L12, or cart.php on line 12
  { pattern: new RegExp(String.raw`${PATH}(?::|#L|\((?=\d+[,)])|${LINE_IN_WORDS})(?<line>\d{1,7})\b`) },
];

/** What compilers and runtimes add to a function's name, each with what to leave of it. */
const DECORATIONS: [RegExp, string][] = [
  [/<(\w+)>[a-z]__.*/, "$1"], // .NET's async methods and lambdas: <Total>d__3.MoveNext
  [/(\w+)(?:`\d+)?\.(?:\.c?ctor|<(?:cl)?init>)$/, "$1"], // Constructors
  [/lambda\$(\w+)\$\d+$/, "$1"], // Java's lambdas
  [/(?:::\{\{?closure.*|::h[0-9a-f]{16})$/, ""], // Rust's closures and hashes
  [/(?:\.func\d+(?:\.\d+)*)+$/, ""], // Go's closures
  [/\[[^\]]*\]$/, ""], // Type arguments
];

/** Undefined for code that has no name, such as `<module>` or `Object.<anonymous>`. */
function ownName(qualified: string): string | undefined {
  const plain = DECORATIONS.reduce((name, [added, kept]) => name.replace(added, kept), qualified.trim());
  return /(?:^|[.:$]|(?<!\.)#)(#?[\p{L}_][\p{L}\p{N}_]*[?!=]?)$/u.exec(plain)?.[1];
}

function readLine(
  text: string,
  above: string,
): (Pick<Frame, "path" | "line" | "name"> & { format: Format }) | undefined {
  for (const format of FORMATS) {
    const groups = format.pattern.exec(text)?.groups;
    if (!groups) continue;
    const qualified = groups.name ?? format.nameAbove?.exec(above)?.[1] ?? "";
    const path = format.pathOf?.(qualified, groups.path) ?? groups.path ?? "";
    return {
      path: path.replace(/\\+/g, "/").replace(/\?.*/, ""),
      line: groups.line ? Number(groups.line) : undefined,
      name: ownName(qualified),
      format,
    };
  }
  return undefined;
}

const TRACE_HEADING = /^\s*(?:Traceback \(|Caused by:|goroutine \d|stack backtrace:)/;

export function framesIn(text: string): Frame[] {
  const lines = text.split(/\r?\n/).map((line) => line.slice(0, MAX_LINE_CHARS));
  const traces: NonNullable<ReturnType<typeof readLine>>[][] = [];
  let lastFrameAt = Number.NEGATIVE_INFINITY;
  for (const [at, line] of lines.entries()) {
    if (TRACE_HEADING.test(line)) lastFrameAt = Number.NEGATIVE_INFINITY;
    const frame = readLine(line, lines[at - 1] ?? "");
    if (!frame) continue;
    if (at - lastFrameAt > MAX_LINES_BETWEEN_FRAMES) traces.push([]);
    traces.at(-1)?.push(frame);
    lastFrameAt = at;
  }
  return traces
    .flatMap((frames, trace) => {
      const isReversed = frames.some(({ format }) => format.isOutermostFirst);
      const innermostFirst = isReversed ? frames.toReversed() : frames;
      return innermostFirst.map(({ path, line, name }, depth) => ({ path, line, name, depth, trace }));
    })
    .sort((a, b) => a.depth - b.depth)
    .slice(0, MAX_FRAMES);
}
