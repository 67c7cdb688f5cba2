import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { putAt, valueAt } from "../base/collections.js";
import type { Problem } from "../base/errors.js";
import { SETTING_INFO, unwrapped } from "../base/setting.js";
import { readData } from "../input/data.js";
import { looseName } from "../input/names.js";
import { parseForgivingly } from "../input/parse.js";
import { modelSettingsSchema } from "../llm/settings.js";
import { BUNDLED_NAMES } from "../load/bundled.js";
import { $schema } from "../load/file-schemas.js";
import { Problems } from "../load/problems.js";
import { kindOfAgent, readsPrompt } from "./agent-address.js";
import type { Options } from "./options.js";
import { isModelAgent, isModelUser } from "./resolve.js";
import { MODEL_ROLES, settingsSchema } from "./schema.js";

type Shape = Record<string, z.ZodType>;

const path = z.string().min(1);

/** Settings that are given as a file, and kept as its contents. */
const READ_FROM_FILES = ["budgets", "agentPrompt", "agentPromptExtra"];

const isGroup = (schema: z.ZodType) => !SETTING_INFO.has(schema) && unwrapped(schema) instanceof z.ZodObject;
const fieldsOf = (group: z.ZodType): Shape => (unwrapped(group) as z.ZodObject).shape;

const SETTINGS: Shape = {
  ...settingsSchema.shape,
  models: z.strictObject(Object.fromEntries(MODEL_ROLES.map((role) => [role, modelSettingsSchema]))),
};

/** Every field may be left out, and none has a default, since a flag or a stored run may still give it. */
function optional(shape: Shape): Shape {
  const fields = Object.entries(shape).flatMap(([name, schema]): [string, z.ZodType][] => {
    if (isGroup(schema)) return [[name, z.strictObject(optional(fieldsOf(schema))).optional()]];
    const [info, inner] = [SETTING_INFO.get(schema), unwrapped(schema)];
    const given = READ_FROM_FILES.includes(name) ? z.union([path, inner]) : inner;
    return info ? [[name, given.optional().describe(info.help)]] : [];
  });
  return Object.fromEntries(fields);
}

/** The options that a file may hold. */
export const FILE_OPTIONS = optional(SETTINGS);

export const configSchema = z.strictObject({
  $schema,
  ...FILE_OPTIONS,
  saveTo: path.optional().describe("The run file to make"),
});

/** Each field of a shape with the path to it, and likewise the fields of its groups. */
function placesIn(shape: Shape, within: readonly string[] = []): { place: string[]; schema: z.ZodType }[] {
  return Object.entries(shape).flatMap(([name, schema]) => {
    const place = [...within, name];
    return [{ place, schema }, ...(isGroup(schema) ? placesIn(fieldsOf(schema), place) : [])];
  });
}

const PLACES = placesIn(SETTINGS);

/** The schema of each option and of each group of them, under a name such as `limits.maxSteps`. */
export function optionsByPlace(): Shape {
  const found = PLACES.flatMap(({ place }) => {
    const holder = place.slice(0, -1).reduce((shape, name) => fieldsOf(shape[name] ?? z.object()), FILE_OPTIONS);
    const schema = holder[place.at(-1) ?? ""];
    return schema ? [[place.join("."), schema]] : [];
  });
  return Object.fromEntries(found);
}

/** People write the name of a flag, such as `agent-llm`, for an option that is nested. */
function withPlace(problem: Problem): Problem {
  if (problem.problem !== "unknown field") return problem;
  if (problem.field === "matrix") return { ...problem, fix: "Play a matrix with `tausim sweep FILE --out DIR`." };
  const written = looseName(problem.field?.replace(/^matrix\./, "") ?? "");
  const meant = PLACES.find(({ place, schema }) => {
    const flag = SETTING_INFO.get(schema)?.flag ?? place.at(-1);
    return place.length > 1 && looseName(`${place.slice(1, -1)}${flag}`) === written;
  });
  if (!meant) return problem;
  const nested = meant.place.reduceRight((inner, name) => `{ ${name}: ${inner} }`, "…").slice(2, -2);
  return { ...problem, fix: `Write it as ${problem.field?.startsWith("matrix.") ? meant.place.join(".") : nested}` };
}

/** A file of options as it is written. One error lists all of its mistakes. */
export async function readOptionFile(file: string, schema: z.ZodType<object>): Promise<Options> {
  const parsed = parseForgivingly(schema, (await readData(file)) ?? {}, { file });
  const problems = new Problems();
  problems.add(parsed.problems.map(withPlace));
  if (problems.any) throw await problems.toError();
  return Object.fromEntries(Object.entries(parsed.value ?? {}).filter(([name]) => name !== "$schema"));
}

/** The options with their paths taken from the folder of the file that holds them. */
export function anchored(written: Options, file: string): Options {
  const folder = resolve(dirname(file));
  const options = structuredClone(written);
  const { domain, agent, tau2Python } = written;
  const kind = typeof agent === "string" ? kindOfAgent(agent) : undefined;
  const isOwnDomain =
    typeof domain === "string" &&
    !tau2Python &&
    !BUNDLED_NAMES.includes(domain) &&
    (domain.startsWith(".") || existsSync(resolve(folder, domain)));
  const alsoPaths = [isOwnDomain && "domain", kind === "module" && "agent", tau2Python?.includes("/") && "tau2Python"];
  const places = [
    ...PLACES.filter(({ schema }) => SETTING_INFO.get(schema)?.isPath).map(({ place }) => place),
    ...[...READ_FROM_FILES, "saveTo", ...alsoPaths].flatMap((name) => (name ? [[name]] : [])),
  ];
  for (const place of places) {
    const value = valueAt(options, place);
    if (typeof value === "string") putAt(options, place, resolve(folder, value));
  }
  return kind === "command" ? { ...options, agentFolder: folder } : options;
}

/** `base` without what described a participant that `over` replaces by one of another kind. */
export function unseated(base: Options, { agent, user, models }: Options): Options {
  const namesModel = (role: string) => valueAt(models, [role, "model"]) !== undefined;
  const [isOtherAgent, isOtherUser] = [agent && !isModelAgent(agent), user && !isModelUser(user)];
  const dropped: [when: unknown, places: string[]][] = [
    [agent, ["agentFolder"]],
    [isOtherAgent, ["models.agent"]],
    [isOtherAgent && !readsPrompt(String(agent)), ["agentPrompt", "agentPromptExtra"]],
    [namesModel("agent") && !isModelAgent(base.agent), ["agent", "agentFolder"]],
    [
      agent ? !kindOfAgent(String(agent)) : namesModel("agent") && !isModelAgent(base.agent),
      ["agentMemory", "agentMcp", "agentTimeout", "agentPrice", "agentMcpListen", "agentMcpUrl"],
    ],
    [agent ? kindOfAgent(String(agent)) !== "URL" : namesModel("agent"), ["agentBody"]],
    [isOtherUser, ["models.user", "behaviours", "userGuard", "openingLines"]],
    [namesModel("user") && !isModelUser(base.user), ["user"]],
  ];
  const options = structuredClone(base);
  for (const place of dropped.flatMap(([when, places]) => (when ? places : [])).map((name) => name.split(".")))
    Reflect.deleteProperty(Object(valueAt(options, place.slice(0, -1))), place.at(-1) ?? "");
  return options;
}
