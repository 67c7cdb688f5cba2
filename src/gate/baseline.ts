import { existsSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../base/errors.js";
import { refuseNewerFormat } from "../base/refusals.js";
import { oneLine } from "../base/text.js";
import { parseJson } from "../input/json.js";
import { looseName } from "../input/names.js";
import { parseForgivingly } from "../input/parse.js";
import { readText } from "../input/text.js";
import { writeOutput } from "../report/export/output.js";

const FORMAT = 1;
const text = z.string().trim().min(1);

const baselineSchema = z.strictObject({
  format: z.int().min(1),
  domain: text,
  known: z.array(z.strictObject({ task: z.string().min(1), check: text, note: z.string().nullish() })),
});

/** A check that is known to fail in a task, with whatever the team wrote about it. */
export type KnownFailure = z.output<typeof baselineSchema>["known"][number];

export const isEntryFor = (entry: KnownFailure, task: string, check: string): boolean =>
  entry.task === task && oneLine(entry.check) === oneLine(check);

/** The known failures of this domain. A missing file is a mistake, unless it is about to be written. */
export async function readBaseline(file: string, domain: string, { mayBeNew = false } = {}): Promise<KnownFailure[]> {
  if (!existsSync(file)) {
    if (mayBeNew) return [];
    const fix = "Check the path, or write it with `tausim gate --baseline FILE --update-baseline`.";
    throw new InputError({ file, problem: "no such baseline", fix });
  }
  const data = await parseJson(file, readText(file));
  refuseNewerFormat(file, data, FORMAT);
  const { value, problems } = parseForgivingly(baselineSchema, data, { file });
  if (!value || problems.length > 0) throw new InputError(problems);
  if (looseName(value.domain) === looseName(domain)) return value.known;
  const problem = `these failures are of ${value.domain}, not ${domain}`;
  throw new InputError({ file, field: "domain", problem, fix: "Keep a baseline for each domain." });
}

/** Sorted, and an entry a line, so that a change reads well in review. */
export function writeBaseline(file: string, domain: string, known: readonly KnownFailure[]): Promise<void> {
  const entries = known.map(({ task, check, note }) => `\n    ${JSON.stringify({ task, check, note })}`).sort();
  const head = `{\n  "format": ${FORMAT},\n  "domain": ${JSON.stringify(domain)},\n`;
  return writeOutput(file, [head, `  "known": [${entries.join(",")}\n  ]\n}\n`]);
}
