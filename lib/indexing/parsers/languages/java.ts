import { codeParser } from "../code/engine.ts";
import { DECLARED_PACKAGES } from "../code/module-keys.ts";

const VARIABLE = "type: (_) @type declarator: (variable_declarator name: (_) @name)";

/** The fields for which Lombok writes a method, by an annotation on them or on their class. */
function lombok(role: string, annotations: string): string {
  const annotated = "(modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])";
  const isLombok = `(#match? @_mark "^(lombok[.])?(${annotations})$")`;
  return `((field_declaration ${annotated} ${VARIABLE}) ${role} ${isLombok})
((class_declaration ${annotated} body: (class_body (field_declaration ${VARIABLE}) ${role})) ${isLombok})`;
}

const query = `
(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(method_declaration type: (_) @type name: (_) @name parameters: (_) @signature) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @signature) @definition.method
(compact_constructor_declaration name: (_) @name) @definition.method
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name @field) @definition.method))
${lombok("@accessor.get", "Data|Getter|Value")}
${lombok("@accessor.set", "Data|Setter")}
(annotation_type_element_declaration name: (_) @name) @definition.method
(field_declaration (modifiers "static" "final") ${VARIABLE}) @definition.constant
(field_declaration ${VARIABLE}) @definition.property
(constant_declaration ${VARIABLE}) @definition.constant
(enum_constant name: (_) @name) @definition.constant
[(block_comment) (line_comment)] @doc
((string_literal (multiline_string_fragment)) @quotation)
(object_creation_expression type: (_) @base (class_body) @scope)
(enum_declaration name: (_) @base body: (_ (enum_constant body: (_) @scope)))
[(lambda_expression) (block) (for_statement) (enhanced_for_statement) (catch_clause)] @scope

((local_variable_declaration type: (_) @_var declarator: (variable_declarator name: (_) @local value: (_) @value))
  (#eq? @_var "var"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local))
(formal_parameter type: (_) @type name: (_) @local)
(spread_parameter . (modifiers)? . (_) @type "..." @type (variable_declarator name: (_) @local))
((enhanced_for_statement type: (_) @_var name: (_) @local value: (_) @each) (#eq? @_var "var"))
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern . (_) @type (identifier) @local)
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
(type_parameter (type_identifier) @local.type (type_bound . (_) @type)?)

(method_invocation object: (_)? @receiver name: (_) @name) @call
(object_creation_expression type: (_) @name) @call
(explicit_constructor_invocation constructor: (this) @name) @call
(explicit_constructor_invocation constructor: (super) @name) @call.base
(superclass (_) @extends)
(extends_interfaces (type_list (_) @extends))
(super_interfaces (type_list (_) @implements))
(method_reference . (_) @receiver (identifier) @name .) @reference.type
(scoped_type_identifier) @reference.type
(type_identifier) @reference.type
(marker_annotation name: (_) @reference.type)
(annotation name: (_) @reference.type)
[(identifier) (this)] @reference
(field_access object: [(method_invocation) (array_access) (parenthesized_expression)] @receiver field: (_) @name) @reference
(element_value_pair key: (_) @reference.not)

(import_declaration (scoped_identifier) @import.member . ";")
(import_declaration [(identifier) (scoped_identifier)] @import.all (asterisk))
`;

export const JVM_MEMBERS = `toString equals hashCode getClass getName getMessage get put add remove contains containsKey
  size length isEmpty clear iterator next hasNext append format trim map filter forEach close write read flush`;

/** The Kotlin property that a getter or setter may stand for. */
function propertiesOf(method: string): string[] {
  const [, verb, first = "", rest = ""] = /^(get|set)(\p{Lu})(.*)/u.exec(method) ?? [];
  return verb ? [first.toLowerCase() + rest, ...(verb === "set" ? [`is${first}${rest}`] : [])] : [];
}

export const java = codeParser({
  ...DECLARED_PACKAGES,
  language: "java",
  family: "jvm",
  grammar: "java",
  query,
  lookups: ["implicit-self", "qualified-names", "overloads", "methods-apart"],
  parameterStyle: "type name",
  builtins: `clone equals finalize getClass hashCode notify notifyAll toString wait name ordinal values valueOf compareTo
    AbstractMethodError ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException AssertionError Boolean Byte
    Character ClassCastException ClassLoader ClassNotFoundException ClassValue CloneNotSupportedException Cloneable
    Comparable Double Error Exception ExceptionInInitializerError Float IllegalAccessError IllegalAccessException
    IllegalArgumentException IllegalMonitorStateException IllegalStateException IndexOutOfBoundsException
    InheritableThreadLocal InstantiationException Integer InternalError InterruptedException Iterable LinkageError Long
    NegativeArraySizeException NoClassDefFoundError NoSuchFieldError NoSuchFieldException NoSuchMethodError
    NoSuchMethodException NullPointerException Number NumberFormatException Object OutOfMemoryError ProcessBuilder
    Runnable RuntimeException SecurityException Short StackOverflowError StackTraceElement String StringBuffer
    StringBuilder StringIndexOutOfBoundsException Thread ThreadGroup ThreadLocal Throwable UnknownError
    UnsatisfiedLinkError UnsupportedOperationException AutoCloseable CharSequence Appendable`,
  commonMembers: JVM_MEMBERS,
  respell: { call: propertiesOf },
  respelt: ["method"],
  selfNames: ["this"],
  baseNames: ["super"],
});
