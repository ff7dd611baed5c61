/** What each definition holds, takes and returns, for the files that use it. */
import type { Node } from "oxc-parser";
import { definitionExpression, definitionIndex, INSTANCE, RESULT } from "../../../model/expressions.ts";
import { ANY_NUMBER, type FileReferences, MAX_ARGUMENTS, MAX_REFERENCE_LENGTH } from "../../../model/references.ts";
import { NO_NAME, SIGNATURE_MARKS } from "../../../model/signatures.ts";
import type { Declaration } from "./declarations.ts";
import { expectedAt } from "./expectations.ts";
import { annotationOf, closest, isSignature, keyName, parametersOf, type Signature, unwrapped } from "./tree.ts";
import { membersValue } from "./types.ts";
import type { Script } from "./uses.ts";
import {
  isKnown,
  isParameterStep,
  isTraceable,
  parameterStep,
  saysNothing,
  step,
  UNKNOWN_VALUE,
  type Value,
} from "./value.ts";

type Held = "values" | "fields" | "untypedFields" | "owners" | "implemented";
export type Holdings = Required<Pick<FileReferences, Held | "parameters" | "signatures" | "required">>;

export function readHoldings(script: Script, isTyped: boolean): Holdings {
  const { outline, inference } = script;
  const holdings: Holdings = {
    values: [],
    fields: [],
    untypedFields: [],
    owners: [],
    implemented: [],
    parameters: [],
    signatures: [],
    required: [],
  };
  const stored = new Set<string>();

  function addField(index: number, name: string, value: Value): void {
    const isOwnChild = outline.definitions[definitionIndex(value.text) ?? -1]?.parent === index;
    // A result that is the language's own keeps calls on it from being guessed at.
    const isTelling = name === RESULT ? isKnown(value) : isTraceable(value);
    if (!isTelling || isOwnChild || name.length > MAX_REFERENCE_LENGTH || stored.has(`${index} ${name}`)) return;
    stored.add(`${index} ${name}`);
    holdings.fields.push([index, name, value.text]);
  }

  /** What the file spells out has no name to go by, so its members and parameters are stored as fields. */
  function addSteps(index: number, value: Value, keep: (name: string) => boolean = () => true): void {
    for (const name of value.steps?.().filter(keep) ?? []) {
      const answer = step(value, name);
      addField(index, name, answer);
      if (!isParameterStep(name) || isKnown(answer)) continue;
      // The parameters of a callback: `$1$0` is the first that the second argument gets.
      for (const inner of [parameterStep(0), parameterStep(1)]) addField(index, name + inner, step(answer, inner));
    }
  }

  function addValue(index: number, value: Value): void {
    const parts = value.parts ?? [value];
    // Without this, a member that the known parts lack would pass for one from outside the project.
    if (parts.some(isKnown) && parts.some(saysNothing)) holdings.values.push([index, UNKNOWN_VALUE.text]);
    for (const part of parts) {
      if (isKnown(part) && part.text !== definitionExpression(index)) holdings.values.push([index, part.text]);
      addSteps(index, part);
    }
  }

  /** JavaScript lets a call leave out any argument, so what a function expects is only its signature. */
  function addParameters(index: number, signatures: Signature[]): void {
    const [least, most] = arityOf(signatures);
    holdings.parameters.push([index, isTyped ? least : 0, most]);
    if (isTyped || Math.max(least, most) > MAX_ARGUMENTS) return;
    const { unenforced, optional, rest } = SIGNATURE_MARKS;
    const words = Array.from({ length: Math.max(least, most) }, (_, at) => (at < least ? NO_NAME : NO_NAME + optional));
    holdings.signatures.push([index, [unenforced, ...words, ...(most === ANY_NUMBER ? [rest] : [])].join(" ")]);
  }

  const readsArguments = new Set(
    script.nodes
      .filter((node) => node.type === "Identifier" && node.name === "arguments")
      .map((node) => closest(node, (outer) => isSignature(outer) && outer.type !== "ArrowFunctionExpression")),
  );

  for (const [index, declarations] of outline.declarations.entries()) {
    const declaration = declarations.at(-1);
    if (!declaration) continue;
    const { kind, node, owner } = declaration;
    const type = owner && inference.value(owner);
    if (type && isTraceable(type)) holdings.owners.push([index, type.text.replace(/ :$/, "")]);
    const base = node.type === "Property" && node.parent ? expectedAt(node.parent, inference) : UNKNOWN_VALUE;
    if (kind === "method" && isTraceable(base)) holdings.implemented.push([index, base.text]);

    if (declarations.every((each) => isRequiredMember(each.node))) holdings.required.push(index);

    const signatures = signaturesOf(declarations);
    if (kind === "function" || kind === "method") {
      const written = annotationOf(node.type === "VariableDeclarator" ? node.id : node);
      const callable = inference.callable(signatures);
      const declared = written ? inference.typed(written) : callable;
      const result = step(signatures[0]?.returnType ? callable : declared, RESULT);
      addValue(index, result);
      addSteps(index, callable, isParameterStep);
      const takesAny = written !== undefined || signatures.some((each) => readsArguments.has(each));
      if (!takesAny && signatures.length > 0) addParameters(index, signatures);
    } else if (kind === "class") {
      addSteps(index, inference.callable(constructorsOf(declaration)), isParameterStep);
    } else addValue(index, heldBy(declaration, script));
  }

  // `this.cart = new Cart()` says what a field holds that has no type, or no declaration at all.
  const untyped = new Map<string, [number, string]>();
  for (const node of script.nodes) {
    if (node.type !== "AssignmentExpression" || node.left.type !== "MemberExpression") continue;
    const { object, property, computed } = node.left;
    const name = keyName(property, computed);
    if (object.type !== "ThisExpression" || !name) continue;
    const index = definitionIndex(inference.self(object).text.replace(` ${INSTANCE}`, ""));
    if (index === undefined || name.length > MAX_REFERENCE_LENGTH) continue;
    addField(index, name, inference.value(node.right));
    if (!stored.has(`${index} ${name}`)) untyped.set(`${index} ${name}`, [index, name]);
  }
  holdings.untypedFields = [...untyped].flatMap(([key, field]) => (stored.has(key) ? [] : [field]));
  return holdings;
}

/** Whether it is abstract, or stands in an interface without a `?`. */
function isRequiredMember(node: Node): boolean {
  const isDeclaredOnly = node.type.startsWith("TSAbstract") || node.parent?.type === "TSInterfaceBody";
  return isDeclaredOnly && !("optional" in node && node.optional);
}

/** Callers see a function's overloads, and not the signature of its body. */
function signaturesOf(declarations: Declaration[]): Signature[] {
  return visible(declarations.flatMap(({ value }) => (value ? unwrapped(value) : [])).filter(isSignature));
}

function visible(signatures: Signature[]): Signature[] {
  return signatures.length > 1 ? signatures.filter((each) => !("body" in each && each.body)) : signatures;
}

function constructorsOf({ value }: Declaration): Signature[] {
  const node = value && unwrapped(value);
  const members = node?.type === "ClassDeclaration" || node?.type === "ClassExpression" ? node.body.body : [];
  return visible(members.flatMap((member) => ("kind" in member && member.kind === "constructor" ? member.value : [])));
}

function heldBy({ node, key, value }: Declaration, { inference, scopes }: Script): Value {
  if (node.type === "TSInterfaceDeclaration") return membersValue(node.body.body, inference);
  if (node.type === "TSTypeAliasDeclaration") return inference.typed(node.typeAnnotation);
  if (value && isSignature(value)) {
    const isSetter = "kind" in node && node.kind === "set";
    return step(inference.callable([value]), isSetter ? parameterStep(0) : RESULT);
  }
  const type = annotationOf(node);
  if (type) return inference.typed(type);
  if (node.type === "TSParameterProperty" || node.type === "VariableDeclarator" || node === key) {
    return scopes.byKey.has(key) ? inference.held(key) : UNKNOWN_VALUE;
  }
  return value ? inference.value(value) : UNKNOWN_VALUE;
}

function arityOf(signatures: Signature[]): [least: number, most: number] {
  const lists = signatures.map(parametersOf);
  const isRequired = (node: Node): boolean =>
    node.type === "TSParameterProperty"
      ? isRequired(node.parameter)
      : node.type !== "RestElement" && node.type !== "AssignmentPattern" && !("optional" in node && node.optional);
  const least = Math.min(...lists.map((list) => list.findLastIndex(isRequired) + 1));
  const hasRest = lists.some((list) => list.at(-1)?.type === "RestElement");
  return [least, hasRest ? ANY_NUMBER : Math.max(...lists.map(({ length }) => length))];
}
