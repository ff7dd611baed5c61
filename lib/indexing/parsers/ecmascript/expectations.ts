/** What the place of an expression asks it to be. That gives a callback its parameters, and an object its keys. */
import type { Node } from "oxc-parser";
import { ELEMENT, RESULT } from "../../../model/expressions.ts";
import { annotationOf, closest, isConstAssertion, isIntrinsic, isSignature, keyName, type NodeOf } from "./tree.ts";
import { BUILT_IN, type Evaluation, parameterStep, step, UNKNOWN_VALUE, type Value } from "./value.ts";

export function expectedAt(node: Node, evaluation: Evaluation): Value {
  const { parent } = node;
  const { value, typed } = evaluation;
  const outer = (place: Node | null | undefined): Value => (place ? expectedAt(place, evaluation) : UNKNOWN_VALUE);
  switch (parent?.type) {
    case "CallExpression":
    case "NewExpression":
      return parent.callee === node ? UNKNOWN_VALUE : expectedArgument(parent, node, evaluation);
    case "VariableDeclarator":
    case "PropertyDefinition": {
      const type = annotationOf("id" in parent ? parent.id : parent);
      return type ? typed(type) : UNKNOWN_VALUE;
    }
    case "TSAsExpression":
    case "TSSatisfiesExpression":
      return isConstAssertion(parent) ? outer(parent) : typed(parent.typeAnnotation);
    case "AssignmentExpression":
      return parent.left.type === "MemberExpression" ? value(parent.left) : UNKNOWN_VALUE;
    case "Property":
      return step(outer(parent.parent), keyName(parent.key, parent.computed) ?? ELEMENT);
    case "ArrayExpression":
      return step(outer(parent), ELEMENT);
    case "ConditionalExpression":
    case "LogicalExpression":
    case "JSXExpressionContainer":
      return outer(parent);
    case "JSXAttribute":
      return step(outer(parent), keyName(parent.name) ?? "");
    case "JSXOpeningElement":
      return isIntrinsic(parent.name) ? BUILT_IN : step(value(parent.name), parameterStep(0));
    case "ReturnStatement":
    case "ArrowFunctionExpression": {
      const owner = closest(node, isSignature);
      const type = owner && isSignature(owner) && owner.returnType;
      return type ? typed(type.typeAnnotation) : step(outer(owner), RESULT);
    }
    default:
      return UNKNOWN_VALUE;
  }
}

function expectedArgument(
  call: NodeOf<"CallExpression" | "NewExpression">,
  argument: Node,
  { value }: Evaluation,
): Value {
  const { callee } = call;
  const index = (call.arguments as Node[]).indexOf(argument);
  // A promise stands for its value here, and `then` hands that on.
  if (index === 0 && callee.type === "MemberExpression" && keyName(callee.property) === "then") {
    return { ...BUILT_IN, answer: (name) => (name === parameterStep(0) ? value(callee.object) : undefined) };
  }
  return step(value(callee), parameterStep(index));
}
