import { z } from "zod";
import { readData } from "../input/data.js";
import { parseForgivingly } from "../input/parse.js";
import { Problems } from "../load/problems.js";
import type { Audit } from "./audit.js";
import { type AuditProblem, FIXES, type ProblemKind } from "./problem.js";

const text = z.string().trim().min(1);

const waiverSchema = z.strictObject({
  /** Left out for a problem of the whole dataset. */
  task: text.nullish(),
  kind: z.enum(Object.keys(FIXES) as ProblemKind[]),
  /** Words that the problem's detail must hold, so that one accepted problem does not hide another of its kind. */
  detail: text.optional(),
  reason: text,
});

const fileSchema = z.union([z.array(waiverSchema), z.strictObject({ waivers: z.array(waiverSchema) }), waiverSchema]);

export type Waiver = z.output<typeof waiverSchema>;

export interface Waivers {
  waived: (AuditProblem & Pick<Waiver, "reason">)[];
  unusedWaivers: Waiver[];
}

export async function readWaivers(file: string): Promise<Waiver[]> {
  const { value = [], problems: found } = parseForgivingly(fileSchema, (await readData(file)) ?? [], { file });
  const problems = new Problems();
  problems.add(found);
  if (problems.any) throw await problems.toError();
  return "waivers" in value ? value.waivers : [value].flat();
}

const covers = ({ task = null, kind, detail = "" }: Waiver, problem: AuditProblem): boolean =>
  task === problem.task && kind === problem.kind && problem.detail.includes(detail);

/** Moves the accepted problems aside. The audit's figures stay what was measured. */
export function withWaivers(audit: Audit, waivers: readonly Waiver[]): Audit & Waivers {
  const reasonFor = (problem: AuditProblem) => waivers.find((waiver) => covers(waiver, problem))?.reason;
  return {
    ...audit,
    problems: audit.problems.filter((problem) => !reasonFor(problem)),
    waived: audit.problems.flatMap((problem) => {
      const reason = reasonFor(problem);
      return reason ? { ...problem, reason } : [];
    }),
    unusedWaivers: waivers.filter((waiver) => !audit.problems.some((problem) => covers(waiver, problem))),
  };
}
