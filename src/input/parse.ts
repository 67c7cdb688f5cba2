import { z } from "zod";
import { valueAt } from "../base/collections.js";
import { InputError, type Problem } from "../base/errors.js";
import { isJsonObject, tryParseJson } from "../base/json.js";
import { suggest } from "../base/suggest.js";
import { someOf } from "../base/text.js";
import { quoted } from "./cells.js";
import { looseName } from "./names.js";
import { mayBeSecret } from "./syntax.js";

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

/** Where a value came from. `field` is its own path in the file. */
export type Place = Pick<Problem, "file" | "line" | "field">;

/** The parsed value, or one `InputError` with everything that is wrong with it. */
export function parseWith<Schema extends z.ZodType>(schema: Schema, value: unknown, place: Place): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new InputError(problemsIn(schema, value, place));
}

/** What `parseWith` would report, for callers that gather problems from several values. */
export function problemsIn(schema: z.ZodType, value: unknown, place: Place): Problem[] {
  return issuesIn(schema, value).flatMap((issue): Problem[] => {
    const at = (...more: Path) => ({ ...place, field: fieldPath(place.field, ...issue.path, ...more) });
    if (issue.code !== "unrecognized_keys") return [{ ...at(), ...describe(issue, valueAt(value, issue.path)) }];
    const known = knownFields(issue);
    return issue.keys.map((key) => ({ ...at(key), problem: "unknown field", fix: suggestField(key, known) }));
  });
}

/**
 * For hand-written data. A number or boolean where text is due becomes text, as in `id: 7`. A value whose only fault
 * is unknown fields still comes back beside its problems, so that later checks can add theirs.
 */
export function parseForgivingly<Schema extends z.ZodType>(schema: Schema, value: unknown, place: Place) {
  const parsed = schema.safeParse(value);
  if (parsed.success) return { value: parsed.data, problems: [] };
  const root = { value: JSON.parse(JSON.stringify(value ?? null)) };
  for (const issue of issuesIn(schema, root.value)) {
    const path = ["value", ...issue.path];
    const found = valueAt(root, path);
    // A number past 2^53 has lost digits, which its text must not hide.
    const isExact = typeof found === "number" ? Math.abs(found) <= Number.MAX_SAFE_INTEGER : typeof found === "boolean";
    if (!isExact || !expectedBy(issue).includes("text")) continue;
    Reflect.set(Object(valueAt(root, path.slice(0, -1))), path.at(-1) ?? "", String(found));
  }
  const problems = problemsIn(schema, root.value, place);
  for (const issue of issuesIn(schema, root.value)) {
    if (issue.code !== "unrecognized_keys") continue;
    for (const key of issue.keys) Reflect.deleteProperty(Object(valueAt(root.value, issue.path)), key);
  }
  return { value: schema.safeParse(root.value).data, problems };
}

function issuesIn(schema: z.ZodType, value: unknown): Issue[] {
  const parsed = schema.safeParse(value, {
    // Only this hook sees which object schema refused a field or a value, so it passes its fields on as the message.
    error: ({ code, inst }) =>
      code !== "custom" && inst instanceof z.ZodObject ? JSON.stringify(Object.keys(inst.shape)) : undefined,
  });
  return (parsed.error?.issues ?? []).flatMap((issue) => narrow(issue, []));
}

/** `fieldPath("tasks", 3, "id")` is `tasks[3].id`. */
function fieldPath(start: string | undefined, ...path: Path): string | undefined {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return [start ?? "", ...steps].join("").replace(/^\./, "") || undefined;
}

function suggestField(name: string, known: readonly string[]): string {
  return suggest(known.find((field) => looseName(field) === looseName(name)) ?? name, known);
}

const knownFields = (issue: Issue) => [tryParseJson(issue.message) ?? []].flat().map(String);

const isWrongKind = (issues: readonly Issue[]) =>
  issues.some(({ path, code }) => path.length === 0 && (code === "invalid_type" || code === "invalid_value"));

/** Replaces a union's failure with that of the option that the author evidently meant. */
function narrow(issue: Issue, prefix: Path): Issue[] {
  const path = [...prefix, ...issue.path];
  const options = issue.code === "invalid_union" ? issue.errors.filter((issues) => !isWrongKind(issues)) : [];
  const faults = (issues: readonly Issue[]) =>
    issues.reduce((sum, each) => sum + (each.code === "unrecognized_keys" ? each.keys.length : 1), 0);
  const [nearest] = options.toSorted((a, b) => faults(a) - faults(b));
  return nearest ? nearest.flatMap((inner) => narrow(inner, path)) : [{ ...issue, path }];
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
  function: "a function",
};

function expectedBy(issue: Issue): string[] {
  if (issue.code === "invalid_type") return [KINDS[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_value") return issue.values.map((value) => JSON.stringify(value));
  return issue.code === "invalid_union"
    ? issue.errors.flat().flatMap((inner) => (inner.path.length ? [] : expectedBy(inner)))
    : [];
}

function show(value: unknown, path: Path): string {
  if (Array.isArray(value)) return "a list";
  if (isJsonObject(value)) return "an object";
  if (typeof value === "function") return "a function";
  if (typeof value !== "string") return String(value);
  return mayBeSecret(`${path.join(" ")} ${value}`) ? "other text" : quoted(value);
}

function describe(issue: Issue, found: unknown): Pick<Problem, "problem" | "fix"> {
  const expected = [...new Set(expectedBy(issue))].join(" or ");
  const shown = show(found, issue.path);
  if (found === undefined) return { problem: "missing", fix: expected ? `Add it, as ${expected}.` : "Add it." };
  if (issue.code === "invalid_value" && typeof found === "string") {
    return { problem: `${shown} is not allowed`, fix: suggest(found, issue.values.map(String)) };
  }
  if (issue.code === "too_small" && issue.minimum === 1 && (issue.origin === "string" || issue.origin === "array")) {
    return { problem: "is empty", fix: "Fill it in." };
  }
  const wanted = expected ? `expected ${expected}` : issue.message.replace(/^[A-Z](?=[a-z])/, (c) => c.toLowerCase());
  const fields = issue.code === "invalid_type" ? knownFields(issue) : [];
  const shapeFix = fields.length > 0 ? `Its fields are ${someOf(fields)}.` : undefined;
  return { problem: `${wanted}, but found ${shown}`, fix: (expected && typeFix(expected, found)) || shapeFix };
}

function typeFix(expected: string, found: unknown): string | undefined {
  if (found === null) return 'Fill it in or remove it. In YAML, text that starts with "#" needs quotes.';
  if (typeof found === "string" && /^-?(0\d+|\d{16,})$/.test(found) && expected.includes("number"))
    return "As a number it would lose digits. Correct it, or make the field text.";
  if (typeof found === "string" && /^(true|false|-?[\d.]+)$/.test(found)) return "Remove the quotes.";
  if (expected === "a list") return "Put it in [square brackets].";
  if (expected === "text" && isJsonObject(found)) return 'In YAML, text that holds ": " needs quotes.';
  return expected === "text" || (expected.startsWith("text") && typeof found === "number")
    ? "Put it in quotes."
    : undefined;
}
