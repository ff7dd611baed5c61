/** Recognises the expressions by which CommonJS imports and exports. */
import type { Node } from "oxc-parser";
import { DEFAULT_EXPORT } from "../../../model/references.ts";
import { dottedName, keyName, stringOf, unwrapped } from "./tree.ts";

/** The specifier in `require("./cart")`, `import("./cart")` or `await` of that. */
export function loadedModule(expression: Node): string | undefined {
  const node = unwrapped(expression);
  if (node.type === "AwaitExpression") return loadedModule(node.argument);
  if (node.type === "ImportExpression") return stringOf(node.source);
  if (node.type === "TSExternalModuleReference") return node.expression.value;
  const isRequire =
    node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "require";
  return isRequire ? stringOf(node.arguments[0]) : undefined;
}

/** The name that an assignment to `target` exports: `book` for `exports.book`, the default for `module.exports`. */
export function exportedName(target: Node): string | undefined {
  if (target.type !== "MemberExpression") return undefined;
  if (dottedName(target) === "module.exports") return DEFAULT_EXPORT;
  return isExportsObject(target.object) ? keyName(target.property, target.computed) : undefined;
}

/** Whether the properties of an object are exports: `module.exports = {…}`, `Object.assign(exports, {…})`. */
export function holdsExports(object: Node | null | undefined): boolean {
  const parent = object?.type === "ObjectExpression" ? object.parent : undefined;
  if (parent?.type === "AssignmentExpression") return isExportsObject(parent.left);
  if (parent?.type !== "CallExpression" || dottedName(parent.callee) !== "Object.assign") return false;
  return parent.arguments.slice(0, 1).some(isExportsObject);
}

function isExportsObject(node: Node): boolean {
  const name = dottedName(node);
  return name === "exports" || name === "module.exports";
}
