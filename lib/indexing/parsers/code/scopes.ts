import { TYPE_KINDS } from "../../../model/structure.ts";
import { nameOf } from "./captures.ts";
import type { Language } from "./language.ts";
import type { Binding, Outline, Region } from "./outline.ts";
import { lastAtOrBefore } from "./source.ts";

/** How far back among the assignments to one name a use looks. */
const MAX_ASSIGNMENTS = 8;

/** What a name is used as. */
export type Sense = "type" | "value" | "callee";

/** Finds what a name means at a place in its own file. */
export class Scopes {
  private readonly hasImplicitSelf: boolean;
  private readonly keepsMethodsApart: boolean;

  constructor(
    private readonly language: Language,
    private readonly outline: Outline,
  ) {
    this.hasImplicitSelf = language.lookups?.includes("implicit-self") ?? false;
    this.keepsMethodsApart = this.hasImplicitSelf && (language.lookups?.includes("methods-apart") ?? false);
  }

  /** Undefined for a name that is imported, or that the file does not know. */
  find(name: string, offset: number, sense: Sense): Binding | undefined {
    for (let region: Region | undefined = this.outline.regionAt(offset); region; region = region.outer) {
      const same = region.bindings?.get(name);
      const binding = same && this.choose(same, region, offset, sense);
      if (binding) return binding.isImport ? undefined : binding;
    }
    return undefined;
  }

  /** The last binding that is complete before the offset, or else the first. */
  private choose(same: Binding[], region: Region, offset: number, sense: Sense): Binding | undefined {
    const next = same.length > 1 ? lastAtOrBefore(same, offset, ({ match }) => match.node.start) + 1 : 0;
    const first = Math.max(0, next - MAX_ASSIGNMENTS);
    let hoisted: Binding | undefined;
    for (let at = Math.min(same.length, next + MAX_ASSIGNMENTS) - 1; at >= first; at--) {
      const binding = same[at];
      if (!binding || !this.isVisible(binding, region, offset, sense)) continue;
      const { match, index } = binding;
      if ((match.parts.value ?? match.parts.each ?? match.parts.whole ?? nameOf(match)).end <= offset) return binding;
      if (index !== undefined || sense === "type" || this.language.hoistsLocals) hoisted = binding;
    }
    return hoisted;
  }

  private isVisible({ index, match }: Binding, region: Region, offset: number, sense: Sense): boolean {
    const kind = index === undefined ? undefined : this.outline.definitions[index]?.kind;
    if (!kind)
      return (sense === "type") === (match.variant === "type") && !(this.keepsMethodsApart && sense === "callee");
    if (sense === "type" && !TYPE_KINDS.has(kind) && kind !== "module") return false;
    if (this.keepsMethodsApart && !TYPE_KINDS.has(kind) && (kind === "method") !== (sense === "callee")) return false;
    const isMember = kind === "method" || kind === "property";
    const inType = region.definition ? TYPE_KINDS.has(region.definition.kind) : region.match?.parts.base !== undefined;
    if (!inType) return !isMember;
    // Without an implicit `this`, only the body of the class itself sees its members by name.
    return this.hasImplicitSelf || ((sense !== "callee" || !isMember) && this.isInBodyOf(region, offset));
  }

  /** A field's value and a method's decorators stand in the body of their class. */
  private isInBodyOf(type: Region, offset: number): boolean {
    const region = this.outline.regionAt(offset);
    const { outer, definition, match } = region;
    if (region === type) return true;
    if (outer !== type || !match || !this.language.hoistsLocals) return false;
    return definition?.kind === "property" || definition?.kind === "constant" || offset < nameOf(match).start;
  }
}
