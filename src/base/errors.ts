export interface Problem {
  file?: string;
  line?: number;
  field?: string;
  problem: string;
  fix?: string;
}

function describeProblem({ file, line, field, problem, fix }: Problem): string {
  const place = line === undefined ? file : `${file ? `${file}: ` : ""}line ${line}`;
  const statement = [place, field, problem].filter(Boolean).join(": ");
  return fix ? `${statement}\n  ${fix}` : statement;
}

const PROBLEMS_SHOWN = 50;

/** Something the caller supplied is wrong. The command line prints it without a stack trace and exits with 2. */
export class InputError extends Error {
  override name = "InputError";
  readonly problems: readonly Problem[];

  constructor(problems: Problem | readonly Problem[]) {
    const all = [problems].flat();
    const hidden = all.length > PROBLEMS_SHOWN ? [`and ${all.length - PROBLEMS_SHOWN} more`] : [];
    super([...all.slice(0, PROBLEMS_SHOWN).map(describeProblem), ...hidden].join("\n"));
    this.problems = all;
  }
}

/** Work cannot go on for a reason outside the input, such as a full disk. Printed plainly; exit status 1. */
export class Interruption extends Error {
  override name = "Interruption";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or SQLite error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export const isDiskFull = (error: unknown): boolean =>
  /^(SQLITE_FULL|SQLITE_IOERR|ENOSPC|EDQUOT|EFBIG)/.test(codeOf(error) ?? "");

/** The file and line of the innermost frame that is neither Node's, a dependency's nor in our bundle. */
export function thrownAt(error: unknown): string | undefined {
  const stack = (error instanceof Error && error.stack) || "";
  return /\n\s+at (?:.*\()?((?!.*node_modules|.*dist\/src\/chunks\/|node:).+?:\d+):\d+/.exec(stack)?.[1];
}
