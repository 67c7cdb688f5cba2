import { is } from "drizzle-orm";
import { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import { InputError, type Problem } from "../base/errors.js";
import { isJsonObject } from "../base/json.js";
import type { Backend } from "../env/backend.js";
import type { BackendDomain, Domain } from "../env/domain.js";
import type { Tool } from "../env/tool.js";
import { isIsoDate } from "../input/dates.js";
import { problemsIn } from "../input/parse.js";

const text = z.string().min(1);
const code = z.function();
const column = z.custom((value) => is(value, SQLiteColumn), "expected a column, as in orders.id without quotes");
const textOrFile = z.union([z.string(), z.strictObject({ file: text })]);

const domainFunction = z.strictObject({
  name: text,
  input: z.custom((value) => isJsonObject(value) && "_zod" in value, "expected a zod 4 schema"),
  run: code,
});

const tool = domainFunction.extend({
  description: text,
  owner: z.enum(["agent", "user"]).optional(),
  effect: z.enum(["read", "write", "none", "handoff"]),
  verifies: code.optional(),
  concerns: code.optional(),
  needsConfirmation: z.boolean().optional(),
  askedAs: z.array(text).optional(),
}) satisfies { shape: Record<keyof Tool, unknown> };

export const checksSchema = z.array(z.looseObject({ name: text, run: code, onlyWhereNamed: z.boolean().optional() }));

// `satisfies` stops a field from being added to `Domain` but not here.
const domainShape = z.strictObject({
  name: text,
  root: z.union([text, z.instanceof(URL)]).optional(),
  schema: z.record(
    z.string(),
    z.custom((value) => is(value, SQLiteTable), "expected a table made by sqliteTable"),
  ),
  tools: z.array(tool),
  policy: textOrFile,
  soloPolicy: textOrFile.optional(),
  documents: z.union([text, z.array(z.unknown())]).optional(),
  now: z.string().refine(isIsoDate, "expected ISO 8601 text like 2025-03-14T09:00:00").optional(),
  seed: z.union([text, code, z.record(z.string(), z.union([text, z.array(z.unknown())]).optional())]).optional(),
  tasks: z.union([text, z.array(z.unknown())]),
  budgets: z.union([text, z.looseObject({})]).optional(),
  setups: z.array(domainFunction.loose()).optional(),
  assertions: z.array(domainFunction.loose()).optional(),
  sync: code.optional(),
  invariants: z.record(z.string(), code).optional(),
  unordered: z.array(column).optional(),
  generatedIds: z.array(column).optional(),
  uncompared: z
    .array(
      z.custom(
        (value) => is(value, SQLiteTable) || is(value, SQLiteColumn),
        "expected a table or a column, as in orders.id without quotes",
      ),
    )
    .optional(),
  conduct: z
    .strictObject({
      identifies: code.optional(),
      verification: code.optional(),
      rules: z.array(z.strictObject({ name: text, check: code })).optional(),
    } satisfies Record<keyof NonNullable<Domain["conduct"]>, unknown>)
    .optional(),
  checks: checksSchema.optional(),
  prompts: z
    .strictObject({
      greeting: text.optional(),
      agent: code.optional(),
      user: code.optional(),
    } satisfies Record<keyof NonNullable<Domain["prompts"]>, unknown>)
    .optional(),
  followRequest: code.optional(),
  referenceAgent: code.optional(),
  generate: code.optional(),
  tau2: z.looseObject({ rows: code }).optional(),
} satisfies Record<keyof Domain, unknown>);

const pointer = z.string().regex(/^(\/[^/]+)+$/, "expected a path into the snapshot, such as /orders/*/id");

const backendDomainShape = domainShape
  .omit({ schema: true, seed: true, setups: true, sync: true, generate: true, tau2: true })
  .extend({
    backend: z.looseObject({
      tools: code,
      open: code,
      isolated: z.boolean().optional(),
      timeoutSeconds: z.number().positive().max(86_400).optional(),
      close: code.optional(),
    } satisfies Record<keyof Backend, unknown>),
    tools: z
      .record(
        z.string(),
        tool
          .omit({ name: true, description: true, input: true, run: true })
          .partial()
          .extend({ hidden: z.boolean().optional() }),
      )
      .optional(),
    uncompared: z.array(pointer).optional(),
    unordered: z.array(pointer).optional(),
    generatedIds: z.array(pointer).optional(),
  }) satisfies { shape: Record<keyof BackendDomain, unknown> };

/** Misspelt and mistyped fields, which nothing else catches: a domain's file is run without a type check. */
export function shapeProblems(value: unknown, file?: string): Problem[] {
  return problemsIn(domainShape, value, { file });
}

/** Refuses only a value too far from a domain to be checked further, so that lesser mistakes are reported together. */
export function parseDomain(value: unknown, file?: string): { domain: Domain; backed?: BackendDomain } {
  if (isJsonObject(value) && "backend" in value) {
    const problems = problemsIn(backendDomainShape, value, { file });
    if (problems.length > 0) throw new InputError(problems);
    const backed = value as unknown as BackendDomain;
    const { backend, tools, uncompared, unordered, generatedIds, ...rest } = backed;
    return { domain: { ...rest, schema: {}, tools: [] }, backed };
  }
  const problems = shapeProblems(value, file);
  const isLesser = ({ problem, field = "" }: Problem) =>
    problem === "unknown field" || /^(now|tools\[\d+\]\.(description|effect|owner|needsConfirmation))$/.test(field);
  if (!problems.every(isLesser)) throw new InputError(problems);
  return { domain: value as Domain };
}
