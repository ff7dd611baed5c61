/** Guesses which functions a call through a field reaches, from where functions are put into that field. */
import { type Expression, isParameter, parseExpression } from "../../model/expressions.ts";
import type { Evaluator } from "./evaluator.ts";
import type { LoadedFiles } from "./loaded-files.ts";
import { Memo } from "./memo.ts";
import type { File, Node, StatedUse } from "./nodes.ts";
import { TERMS } from "./terms.ts";

/** A field that more files fill is an interface with too many implementations to list for each call. */
const MAX_FILLING_FILES = 24;

export interface Slot {
  filler: Node;
  field: string;
  /** The struct that has the field, where that is known. */
  type?: Node;
}

export class Slots {
  readonly #byFile: Memo<File, Slot[]>;

  constructor(
    private readonly loaded: LoadedFiles,
    private readonly evaluator: Evaluator,
  ) {
    this.#byFile = new Memo(loaded);
  }

  filledIn(file: File): Slot[] {
    return this.#byFile.get(file, () =>
      (file.stored.references.slots ?? []).flatMap(([text, holder, written]): Slot[] => {
        const filler = this.evaluator.evaluate(file.root, parseExpression(text));
        if (filler.is !== "definition" || filler.node.kind !== "function") return [];
        const type = this.#typeOf(file.root, parseExpression(holder));
        const field = isParameter(written) ? [...(type?.fields?.keys() ?? [])][Number(written.slice(1))] : written;
        // In a nested initializer, the field is one of an inner struct.
        return field ? [{ filler: filler.node, field, type: type?.fields?.has(field) ? type : undefined }] : [];
      }),
    );
  }

  /** Whether a use calls the slot's field. */
  isCalledBy({ filler, field, type }: Slot, use: StatedUse): boolean {
    if (use.predicate !== "calls" || use.target.kind !== "member" || use.name !== field) return false;
    const called = this.#typeOf(use.user, use.target.of);
    if (!called) return use.user.file === filler.file;
    return type ? type === called : called.fields?.has(field) === true;
  }

  /** The functions that a call may reach, if it is a call of a field. */
  fillersOf(use: StatedUse): Node[] {
    if (use.predicate !== "calls" || use.target.kind !== "member") return [];
    const type = this.#typeOf(use.user, use.target.of);
    const lookups = (type?.kind === "struct" && type.fields?.has(use.name) ? [use.name, type.name] : []).map((name) =>
      this.loaded.find({ terms: [TERMS.fills(name)], limit: MAX_FILLING_FILES, contentUpTo: MAX_FILLING_FILES }),
    );
    const files = new Set([use.user.file, ...lookups.flatMap((found) => found.files)]);
    const slots = [...files].flatMap((file) => this.filledIn(file)).filter((slot) => this.isCalledBy(slot, use));
    return [...new Set(slots.map(({ filler }) => filler))];
  }

  #typeOf(place: Node, holder: Expression): Node | undefined {
    return this.evaluator.typeOf(this.evaluator.evaluate(place, holder));
  }
}
