import { HiveError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { tokenize } from "../rank/tokenizer.ts";

/** A run of text between spaces, or between quotes. It has at least one searchable word. */
export interface Term {
  type: "word" | "prefix" | "phrase";
  text: string;
  /** A prefix in quotes, `"rotate log fi"*`, which must occur as a phrase must. */
  isQuoted?: boolean;
}

export type Expression = Term | { type: "AND" | "OR" | "NOT"; operands: Expression[] };

export interface Query {
  /** The terms that a hit is wanted to have. */
  terms: Term[];
  /** Set when the query uses operators correctly. Otherwise they are words like any other. */
  expression?: Expression;
}

type Operator = "AND" | "OR" | "NOT";
type Lexeme = Term | Operator | "(" | ")";

/** From the loosest binding to the tightest, as in FTS5. Terms side by side bind tighter still. */
const OPERATORS: Operator[] = ["OR", "AND", "NOT"];

const CURLY_QUOTES = /[\u201c-\u201e]/g;

function isOperator(lexeme: unknown): lexeme is Operator {
  return OPERATORS.includes(lexeme as Operator);
}

function term(type: Term["type"], text: string): Term[] {
  return tokenize(text).words.length > 0 ? [{ type, text }] : [];
}

/** Brackets group only at the edges of a chunk, and only when not its own, so `json.loads()` keeps both. */
function lexChunk(chunk: string): Lexeme[] {
  const [, opening = "", rest = ""] = /^(\(*)(.*)$/s.exec(chunk) ?? [];
  let unmatched = rest.split(")").length - rest.split("(").length;
  let end = rest.length;
  while (unmatched-- > 0 && rest[end - 1] === ")") end--;
  const text = rest.slice(0, end);
  const [, operator, grouped] = /^(AND|OR|NOT)(\(.*)$/s.exec(rest) ?? [];
  if (isOperator(operator) && grouped) return [...([...opening] as "("[]), operator, ...lexChunk(grouped)];
  const middle = isOperator(text) ? [text] : term(/[^*]\*$/.test(text) ? "prefix" : "word", text);
  return [...([...opening] as "("[]), ...middle, ...Array<")">(rest.length - end).fill(")")];
}

function lex(query: string): Lexeme[] {
  const matches = query.replace(CURLY_QUOTES, '"').matchAll(/"([^"]*)"( ?\*)?|[^\s"]+/g);
  return [...matches].flatMap(([chunk, quoted, star]): Lexeme[] => {
    if (quoted === undefined) return lexChunk(chunk);
    return star ? term("prefix", quoted).map((prefix) => ({ ...prefix, isQuoted: true })) : term("phrase", quoted);
  });
}

/** Undefined when the operators or brackets are out of place. */
function parseExpression(lexemes: Lexeme[]): Expression | undefined {
  let at = 0;
  const combine = (type: Operator, operands: Expression[]): Expression | undefined =>
    operands.length > 1 ? { type, operands } : operands[0];

  function sideBySide(depth: number): Expression | undefined {
    if (depth > LIMITS.queryNesting) {
      throw new HiveError("too_large", `A query may nest brackets ${LIMITS.queryNesting} deep. Simplify it.`);
    }
    const operands: Expression[] = [];
    for (let next = lexemes[at]; next === "(" || typeof next === "object"; next = lexemes[at]) {
      at++;
      const operand = next === "(" ? joined(0, depth + 1) : next;
      if (!operand || (next === "(" && lexemes[at++] !== ")")) return undefined;
      operands.push(operand);
    }
    return combine("AND", operands);
  }

  function joined(level: number, depth: number): Expression | undefined {
    const operator = OPERATORS[level];
    if (!operator) return sideBySide(depth);
    const operands: Expression[] = [];
    do {
      const operand = joined(level + 1, depth);
      if (!operand) return undefined;
      operands.push(operand);
    } while (lexemes[at] === operator && ++at);
    return combine(operator, operands);
  }

  const expression = joined(0, 0);
  return at === lexemes.length ? expression : undefined;
}

function wantedTerms(expression: Expression): Term[] {
  if (!("operands" in expression)) return [expression];
  return expression.operands.slice(0, expression.type === "NOT" ? 1 : undefined).flatMap(wantedTerms);
}

/** Any text with a searchable character is a query. */
export function parseQuery(text: string): Query {
  const lexemes = lex(text);
  const expression = lexemes.some(isOperator) ? parseExpression(lexemes) : undefined;
  if (expression) return { terms: wantedTerms(expression), expression };
  const terms = lexemes.flatMap((lexeme) => (typeof lexeme === "object" ? [lexeme] : term("word", lexeme)));
  if (terms.length === 0)
    throw new HiveError("invalid", "The query has nothing to search for. Give it a letter or digit.");
  return { terms };
}
