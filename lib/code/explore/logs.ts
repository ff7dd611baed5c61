/** Takes the routine out of a pasted log. It names half the project, and would outvote the title. */

/** What a build, an installer or a test run says while all is well. */
const PROGRESS = new RegExp(
  [
    String.raw`^\W{0,8}(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Installing|Requirement already|Building`,
    "Linking|Built target|Generating|Copying|copying|creating|running|Running|Resolving|Fetching|Unpacking|Processing",
    String.raw`Entering|Leaving|Scanning|Task :|PASS|CC|CXX|LD|AR|ok|make(?:\[\d+\])?:)\s`,
    String.raw`^\s{0,8}(?:\S{0,60}/)?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|rustc|javac|libtool:?) .{0,400} -`,
    String.raw`^\s{0,8}(?:\[ {0,2}\d+(?:%|/\d+)\]|#\d+ |[✓✔] )`,
    String.raw`\b(?:INFO|DEBUG|TRACE|PASSED|SKIPPED)\b|\.\.\. ok$|^\s{0,8}npm (?:WARN|warn|http|verb|info)\b`,
  ].join("|"),
);
const WARNING = /(?:^|[\s[:])(?:warning|WARNING|WARN)(?:\]|:| [A-Z]+\d+:)/;
/** The lines that a compiler prints below a warning, or to lead up to one. */
const ABOUT_A_WARNING = /^\s|^\d+ +\||: note: |: In (?:member )?function |^In file included /;
const FAILURE = /\b(?:errors?|fatal|fail(?:s|ed|ure)?|panic(?:ked)?)\b(?![.\w/=])|(?:Error|Exception)\b:|\bERR!/i;
/** A CI service puts the time before every line. */
const TIME = /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,]{0,10}Z?\]? /;
/** Fewer lines than this were picked by the reporter, and may be what the report is about. */
const LEAST_ROUTINE_LINES = 8;
const MAX_LINE_CHARS = 500;

export function withoutRoutine(text: string): string {
  let isInWarning = false;
  let routineLines = 0;
  const lines = text.split("\n").map((line) => line.replace(TIME, ""));
  const kept = lines.filter((whole) => {
    const line = whole.slice(0, MAX_LINE_CHARS);
    const isWarning = WARNING.test(line);
    const isRoutine = (isWarning || PROGRESS.test(line)) && !FAILURE.test(line);
    isInWarning = isWarning ? isRoutine : isInWarning && !isRoutine && ABOUT_A_WARNING.test(line);
    routineLines += Number(isRoutine);
    return !isRoutine && !isInWarning;
  });
  return (routineLines >= LEAST_ROUTINE_LINES ? kept : lines).join("\n");
}
