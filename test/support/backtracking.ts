import { recently } from "../../src/base/once.js";

/** Jumps are relative, so that a part can be repeated as it is. */
type Op =
  { atom: RegExp } | { fork: [first: number, second: number] } | { jump: number } | { ahead: Op[]; is: boolean };

const TOKEN =
  /\\[pP]\{[^}]*\}|\\u[\da-f]{4}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|:|<\w+>)|(?:[*+?]|\{\d+,?\d*\})\??|./gis;
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(,?)(\d*)\})(\??)$/;
const { exec } = RegExp.prototype;

function repeated(part: Op[], [sign, least, comma, most, lazy]: RegExpExecArray): Op[] {
  const min = least ? Number(least) : Number(sign.startsWith("+"));
  const max = least ? Number(comma ? most || Infinity : least) : sign.startsWith("?") ? 1 : Infinity;
  const skipping = (length: number): Op => ({ fork: lazy ? [length, 1] : [1, length] });
  const optional =
    max === Infinity
      ? [skipping(part.length + 2), ...part, { jump: -part.length - 1 }]
      : Array.from({ length: max - min }, (_, at) => [skipping((max - min - at) * (part.length + 1)), ...part]).flat();
  return [...Array.from({ length: min }, () => part).flat(), ...optional];
}

const compiled = recently(1000, (key): Op[] => {
  const [, flags = "", source = ""] = /^(\w*) (.*)/s.exec(key) ?? [];
  const tokens = source.match(TOKEN) ?? [];
  const atom = (text: string): Op[] => [{ atom: new RegExp(text, `${flags.replace(/[gy]/g, "")}y`) }];
  let at = 0;
  function term(): Op[] {
    const [from, token = ""] = [at, tokens[at++]];
    if (!token.startsWith("(")) return /^\\[1-9]/.test(token) ? atom("\\w+") : atom(token);
    const inner = alternatives();
    at++;
    if (/^\(\?<[=!]/.test(token)) return atom(tokens.slice(from, at).join(""));
    return /^\(\?[=!]/.test(token) ? [{ ahead: inner, is: token === "(?=" }] : inner;
  }
  function alternatives(): Op[] {
    let first: Op[] = [];
    while (at < tokens.length && tokens[at] !== ")" && tokens[at] !== "|") {
      const part = term();
      const quantifier = QUANTIFIER.exec(tokens[at] ?? "");
      if (quantifier) at++;
      first = first.concat(quantifier ? repeated(part, quantifier) : part);
    }
    if (tokens[at] !== "|") return first;
    at++;
    const rest = alternatives();
    return [{ fork: [1, first.length + 2] }, ...first, { jump: rest.length + 1 }, ...rest];
  }
  return alternatives();
});

/**
 * The steps that a backtracking engine takes to run a pattern from an offset, or infinity past `most`. JavaScript's own engine
 * does not tell, and a time would differ from run to run. A lookbehind counts as one step.
 */
export function stepsOf(pattern: RegExp, text: string, from: number, most: number): number {
  let steps = 0;
  function matches(program: Op[], start: number): boolean {
    const open: number[] = [];
    for (let [next, at] = [0, start]; steps++ < most; ) {
      const op = program[next];
      if (!op) return true;
      if ("fork" in op) open.push(next + op.fork[1], at);
      if ("atom" in op) op.atom.lastIndex = at;
      if ("fork" in op || "jump" in op) next += "fork" in op ? op.fork[0] : op.jump;
      else if ("atom" in op ? exec.call(op.atom, text) : matches(op.ahead, at) === op.is) {
        at = "atom" in op ? op.atom.lastIndex : at;
        next++;
      } else if (open.length === 0) return false;
      else [at, next] = [open.pop() ?? 0, open.pop() ?? 0];
    }
    return true;
  }
  const program = compiled(`${pattern.flags} ${pattern.source}`);
  for (let start = from; start <= text.length && !matches(program, start) && !pattern.sticky; start++);
  return steps < most ? steps : Infinity;
}
