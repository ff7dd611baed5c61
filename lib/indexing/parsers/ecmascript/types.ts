/** Reads what a written type says about its values. */
import type { Node } from "oxc-parser";
import { definitionExpression, ELEMENT, INSTANCE, RESULT } from "../../../model/expressions.ts";
import type { Outline } from "./outline.ts";
import { collectionOf } from "./platform.ts";
import { annotationOf, isSignature, keyName, type NodeOf, parametersOf, type Signature, stringOf } from "./tree.ts";
import {
  allOf,
  BUILT_IN,
  isParameterStep,
  listOf,
  oneOf,
  parameterStep,
  saysNothing,
  step,
  UNKNOWN_VALUE,
  type Value,
} from "./value.ts";

/** Generic types whose values are used as those of their first argument are. */
const WRAPPERS = new Set([
  ...["Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "NoInfer"],
  ...["Omit", "Pick", "Exclude", "Extract"],
]);
const PRIMITIVES = /^TS(?:(?:String|Number|Boolean|BigInt|Symbol|Null|Undefined|Void|Never)Keyword|\w*LiteralType)$/;
/** How many arguments of a rest parameter get its type. */
const REST_ARGUMENTS = 3;

/** What types need to know about the rest of the file. */
export interface TypeContext {
  outline: Outline;
  /** What a name or a path of names stands for: in a type, or after `typeof`. */
  named(name: Node, meaning: "type" | "value"): Value;
  /** What `named` gives for one is already a value of its bound. */
  isTypeParameter(name: Node): boolean;
  /** The value of `this`. */
  self(node: Node): Value;
  /** `valueOfType`, with a guard against cycles. */
  typed(type: Node): Value;
}

export function valueOfType(type: Node, context: TypeContext): Value {
  const { typed } = context;
  if (isSignature(type)) return signatureValue([type], context);
  switch (type.type) {
    case "TSTypeReference":
      return referenced(type, context);
    case "TSImportType":
      return step(context.named(type, "type"), INSTANCE);
    case "TSTypeQuery":
      return context.named(type.exprName, "value");
    case "TSThisType":
      return context.self(type);
    case "TSArrayType":
      return listOf(typed(type.elementType));
    case "TSTupleType":
      return listOf(oneOf(type.elementTypes.map(typed)));
    case "TSNamedTupleMember":
      return typed(type.elementType);
    case "TSOptionalType":
      return typed(type.typeAnnotation);
    case "TSTypeOperator":
      return type.operator === "readonly" ? typed(type.typeAnnotation) : BUILT_IN;
    case "TSUnionType":
      return oneOf(type.types.map(typed));
    case "TSConditionalType":
      return oneOf([typed(type.trueType), typed(type.falseType)]);
    case "TSIntersectionType":
      return allOf(type.types.map(typed));
    case "TSTypeLiteral":
      return membersValue(type.members, context);
    case "TSIndexedAccessType": {
      const key = type.indexType.type === "TSLiteralType" ? stringOf(type.indexType.literal) : undefined;
      return step(typed(type.objectType), key ?? ELEMENT);
    }
    case "TSTypePredicate":
      return BUILT_IN;
    default:
      return PRIMITIVES.test(type.type) ? BUILT_IN : UNKNOWN_VALUE;
  }
}

function referenced({ typeName, typeArguments }: NodeOf<"TSTypeReference">, context: TypeContext): Value {
  const named = context.named(typeName, "type");
  const argument = (index: number): Value => {
    const type = typeArguments?.params[index];
    return type ? context.typed(type) : UNKNOWN_VALUE;
  };
  // Where the file declares the name itself, the text is another.
  const name = named.text;
  if (WRAPPERS.has(name)) return argument(0);
  if (name === "ReturnType") return step(argument(0), RESULT);
  if (name === "InstanceType") return step(argument(0), INSTANCE);
  const collection = collectionOf(name, argument);
  if (collection) return collection;
  return context.isTypeParameter(typeName) ? named : step(named, INSTANCE);
}

/** The body of an interface, or a type written as `{ … }`. */
export function membersValue(members: Node[], context: TypeContext): Value {
  const signatures = members.filter(
    (member): member is Signature => isSignature(member) && member.type !== "TSMethodSignature",
  );
  const callable = signatureValue(signatures, context);
  const named = new Map<string, Node>();
  for (const member of members) {
    const name = "key" in member && "computed" in member ? keyName(member.key, member.computed) : undefined;
    if (name !== undefined) named.set(name, member);
    else if (member.type === "TSIndexSignature") named.set(ELEMENT, member);
  }
  return {
    text: UNKNOWN_VALUE.text,
    steps: () => [...named.keys(), ...(signatures.length > 0 ? (callable.steps?.() ?? []) : [])],
    answer(name) {
      const member = named.get(name);
      if (!member) return signatures.length > 0 ? callable.answer?.(name) : undefined;
      const index = context.outline.byNode.get(member);
      if (index !== undefined) return { text: definitionExpression(index) };
      const type = isSignature(member) ? member : annotationOf(member);
      return type ? context.typed(type) : UNKNOWN_VALUE;
    },
  };
}

/** A function as its signatures declare it. Of overloads, the first that says something counts. */
export function signatureValue(overloads: Signature[], context: TypeContext): Value {
  function first(typeIn: (signature: Signature) => Value | undefined): Value {
    let result = UNKNOWN_VALUE;
    for (const signature of overloads) {
      const value = typeIn(signature);
      if (value === BUILT_IN) result = value;
      else if (value && !saysNothing(value)) return value;
    }
    return result;
  }
  return {
    text: UNKNOWN_VALUE.text,
    steps() {
      const count = Math.max(0, ...overloads.map(countPositions));
      return [RESULT, ...Array.from({ length: count }, (_, index) => parameterStep(index))];
    },
    answer(name) {
      if (name === RESULT)
        return first(({ returnType }) => (returnType ? context.typed(returnType.typeAnnotation) : undefined));
      if (!isParameterStep(name)) return undefined;
      return first((signature) => parameterValue(signature, Number(name.slice(1)), context));
    },
  };
}

function countPositions(signature: Signature): number {
  const parameters = parametersOf(signature);
  return parameters.length + (parameters.at(-1)?.type === "RestElement" ? REST_ARGUMENTS - 1 : 0);
}

function parameterValue(signature: Signature, index: number, context: TypeContext): Value | undefined {
  const parameters = parametersOf(signature);
  const last = parameters.at(-1);
  const rest = last?.type === "RestElement" && index >= parameters.length - 1 ? annotationOf(last) : undefined;
  if (rest?.type === "TSTupleType") {
    const element = rest.elementTypes[index - parameters.length + 1];
    return element && context.typed(element);
  }
  if (rest) return step(context.typed(rest), ELEMENT);
  let parameter = parameters[index];
  if (parameter?.type === "TSParameterProperty") parameter = parameter.parameter;
  if (parameter?.type === "AssignmentPattern") parameter = parameter.left;
  const type = parameter && annotationOf(parameter);
  return type && context.typed(type);
}
