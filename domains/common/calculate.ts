import { z } from "zod";
import { defineTool, ToolError } from "../../src/define.js";

const MAX_LENGTH = 2000;
const MAX_DEPTH = 100;
const TOKEN = /\d+\.\d*|\.\d+|\d+|\S/g;

/** Whole numbers stay exact at any size, until a division or a decimal point makes them doubles. */
type Value = bigint | number;
type Operator = "+" | "-" | "*" | "/";

function apply(operator: Operator, left: Value, right: Value): Value {
  if (operator === "/") {
    if (Number(right) === 0) throw new ToolError("The expression divides by zero.");
    return Number(left) / Number(right);
  }
  if (typeof left === "bigint" && typeof right === "bigint") {
    return operator === "*" ? left * right : left + (operator === "+" ? right : -right);
  }
  return operator === "*" ? Number(left) * Number(right) : Number(left) + (operator === "+" ? 1 : -1) * Number(right);
}

function unexpected(token: string | undefined, wanted: string): ToolError {
  return new ToolError(`Expected ${wanted}, but ${token === undefined ? "the expression ended" : `found "${token}"`}.`);
}

function readNumber(token: string | undefined): Value {
  if (token === undefined || !/\d/.test(token)) throw unexpected(token, "a number");
  if (token.includes(".")) return Number(token);
  if (/^0+[1-9]/.test(token)) throw new ToolError(`Write ${token} without its leading zeros.`);
  return BigInt(token);
}

function evaluate(expression: string): Value {
  const tokens: readonly string[] = expression.match(TOKEN) ?? [];
  let at = 0;

  function chain(operators: readonly Operator[], operand: () => Value): Value {
    let value = operand();
    for (;;) {
      const operator = operators.find((candidate) => candidate === tokens[at]);
      if (!operator) return value;
      at++;
      value = apply(operator, value, operand());
    }
  }

  function factor(depth: number): Value {
    if (depth > MAX_DEPTH) throw new ToolError(`Brackets and signs may nest ${MAX_DEPTH} deep at most.`);
    const token = tokens[at++];
    if (token === "+") return factor(depth + 1);
    if (token === "-") return -factor(depth + 1);
    if (token !== "(") return readNumber(token);
    const value = sum(depth + 1);
    if (tokens[at] !== ")") throw unexpected(tokens[at], 'an operator or ")"');
    at++;
    return value;
  }

  const sum = (depth: number): Value => chain(["+", "-"], () => chain(["*", "/"], () => factor(depth)));
  const value = sum(0);
  if (at < tokens.length) throw unexpected(tokens[at], "an operator");
  return value;
}

/** Rounds to two decimals with ties to even, and writes the number as τ²-bench does: `4.0`, `-0.0`, `1e+16`. */
function format(value: number): string {
  const size = Math.abs(value);
  // Only odd eighths lie exactly halfway. toFixed rounds them up, which is wrong for .125 and .625.
  const roundsDown = (size * 8) % 4 === 1;
  const rounded = Number(roundsDown ? size.toFixed(3).slice(0, -1) : size.toFixed(2));
  const digits = rounded >= 1e16 ? rounded.toExponential() : `${rounded}${Number.isInteger(rounded) ? ".0" : ""}`;
  return value < 0 || Object.is(value, -0) ? `-${digits}` : digits;
}

export const calculate = defineTool({
  name: "calculate",
  description: "Work out an arithmetic expression, to two decimals.",
  effect: "none",
  input: z.strictObject({
    expression: z.string().describe("Numbers, + - * /, brackets and spaces, such as (120 + 95) * 2."),
  }),
  run({ expression }) {
    if (expression.length > MAX_LENGTH) {
      throw new ToolError(`An expression may have ${MAX_LENGTH} characters at most. Work it out in parts.`);
    }
    const stray = /[^\d+\-*/(). ]/u.exec(expression);
    if (stray) throw new ToolError(`Remove ${JSON.stringify(stray[0])}: only digits, + - * / ( ) . and spaces fit.`);
    const value = Number(evaluate(expression));
    if (!Number.isFinite(value)) throw new ToolError("The result is too large.");
    return format(value);
  },
});
