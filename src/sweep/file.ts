import { z } from "zod";
import { pick } from "../base/collections.js";
import { canonicalJson, type Json } from "../base/json.js";
import { unwrapped } from "../base/setting.js";
import { $schema } from "../load/file-schemas.js";
import { FILE_OPTIONS, optionsByPlace, readOptionFile } from "../settings/config.js";
import type { Options } from "../settings/options.js";

/** They hold for a sweep as a whole. */
const NOT_VARIED = ["name", "maxRunCost", "maxConcurrency"];

const axis = (option: z.ZodType) =>
  z
    .array(unwrapped(option))
    .min(1)
    .refine((values) => new Set(values.map(canonicalJson)).size === values.length, "expected each value only once")
    .optional();

const places = optionsByPlace();
const varied = pick(
  places,
  Object.keys(places).filter((name) => !NOT_VARIED.includes(name)),
);

export const sweepSchema = z.strictObject({
  $schema,
  ...FILE_OPTIONS,
  matrix: z
    .strictObject(Object.fromEntries(Object.entries(varied).map(([name, option]) => [name, axis(option)])))
    .describe("The values of each option that varies. There is a run for each combination"),
});

export interface SweepFile {
  file: string;
  /** What all runs share, as it is written. */
  shared: Options;
  matrix: Record<string, Json[]>;
}

export async function readSweep(file: string): Promise<SweepFile> {
  const { matrix = {}, ...shared }: Options & Partial<Pick<SweepFile, "matrix">> = await readOptionFile(
    file,
    sweepSchema,
  );
  return { file, shared, matrix };
}
