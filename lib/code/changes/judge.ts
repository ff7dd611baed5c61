/** Decides, from what a use meant before an edit and what it means now, whether the edit broke it. */
import type { Import } from "../../model/references.ts";
import type { StatedUse } from "../graph/nodes.ts";
import type { EditedCode } from "./edit.ts";
import { causeOf, type Finding, type Problem } from "./finding.ts";
import { judgeArguments } from "./judge-arguments.ts";
import { judgeAccess, judgeImport, nameOfImport } from "./judge-imports.ts";
import { judgeLost, judgeUnresolved } from "./judge-names.ts";
import type { Evidence } from "./meaning.ts";
import type { Site } from "./sites.ts";
import { boundName } from "./suspects.ts";

export class Judge {
  /** By file and by the name that each binds. */
  readonly #brokenImports = new Map<string, Problem>();

  constructor(private readonly code: EditedCode) {}

  /** A file's imports must be judged before its uses. */
  judge({ now: { file, use, stated }, line }: Site, evidence: Evidence): Finding | undefined {
    const problem = use ? this.#judgeUse(use, evidence) : this.#judgeImport(stated, evidence);
    if (!problem) return undefined;
    // A syntax error may hide a definition that is still there.
    const defining = problem.definition && this.code.fileThatWas(problem.definition.file.path)?.after;
    const isDoubtful =
      problem.certainty === "sure" && problem.reason === "removed" && (defining ?? file).stored.partial;
    const name = use ? use.name : nameOfImport(stated, evidence);
    return { ...problem, ...(isDoubtful && { certainty: "maybe" }), name, file, line, user: use?.user ?? file.root };
  }

  #judgeImport(stated: Import, evidence: Evidence): Problem | undefined {
    const problem = judgeImport(stated, evidence);
    if (problem) this.#brokenImports.set(`${evidence.file.path} ${boundName(stated)}`, problem);
    return problem;
  }

  #judgeUse(use: StatedUse, evidence: Evidence): Problem | undefined {
    const { target } = use;
    const { file, now, was } = evidence;
    const start = target.kind === "member" ? target.of : target;
    const ofImport = start.kind === "name" ? this.#brokenImports.get(`${file.path} ${start.name}`) : undefined;
    if (ofImport && start === target) return ofImport;
    if (ofImport && was?.holder === "module") {
      const gone = this.code.goneAmong(was.nodes);
      return { ...ofImport, ...(gone && causeOf(gone)) };
    }
    if (now.kind === "project") return judgeAccess(evidence) ?? judgeArguments(use, evidence);
    return was?.kind === "project" ? judgeLost(use, evidence, was) : judgeUnresolved(use, evidence);
  }
}
