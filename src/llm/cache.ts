import { createHash } from "node:crypto";
import { link, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Draft, draftOf } from "../base/draft.js";
import { codeOf, messageOf } from "../base/errors.js";
import { type Json, tryParseJson } from "../base/json.js";
import { type ChatMessage, type ChatRequest, type Completion, type Model, ModelError, NotRecorded } from "./model.js";

const VERSION = 1;

const usageSchema = z.object({
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cost: z.number().nullable(),
  cachedTokens: z.number().optional(),
  cacheWriteTokens: z.number().optional(),
  reasoningTokens: z.number().optional(),
  uncountedCalls: z.number().optional(),
});
const callSchema = z.object({
  id: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.json()),
  malformed: z.string().optional(),
});
const completionSchema = z.object({
  content: z.string().nullable(),
  toolCalls: z.array(callSchema),
  echo: z.json().optional(),
  notes: z.array(z.string()),
  usage: usageSchema,
});
/** The model's own faults decide an episode as much as its replies do, so they are recorded too. */
const ownFaultSchema = z.enum(["empty_reply", "context_overflow"]);
const entrySchema = z.union([
  z.object({ version: z.literal(VERSION), completion: completionSchema }),
  z.object({
    version: z.literal(VERSION),
    failure: ownFaultSchema,
    message: z.string(),
    usage: usageSchema.optional(),
  }),
]);

type Entry = z.infer<typeof entrySchema>;

export interface CacheOptions {
  dir: string;
  /** A request that was not recorded is an error. */
  replayOnly: boolean;
}

function essenceOf(message: ChatMessage): unknown[] {
  if (message.role !== "assistant") return [message.role, message.content];
  return [message.role, message.content, (message.toolCalls ?? []).map((call) => [call.name, call.arguments])];
}

function keyOf(
  model: string,
  { sample, seed, system, messages, tools = [], toolChoice = "auto" }: ChatRequest,
): string {
  const identity = seed === undefined ? model : [model, seed];
  const specs = tools.map(({ name, description, parameters }) => [name, description, parameters]);
  const request = JSON.stringify([identity, sample, system, specs, toolChoice, messages.map(essenceOf)]);
  return createHash("sha256").update(request).digest("hex");
}

async function readEntry(file: string): Promise<Entry | undefined> {
  let json: Json | undefined;
  try {
    json = tryParseJson(await readFile(file, "utf8"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new ModelError(
      "setup",
      `The reply cache cannot be read: ${messageOf(error)}\n  Give --cache a readable folder.`,
    );
  }
  // The entry is returned as it was written, since parsing would reorder its fields.
  if (entrySchema.safeParse(json).success) return json as Entry;
  const isNewer = z.object({ version: z.number().gt(VERSION) }).safeParse(json).success;
  const advice = isNewer
    ? "was written by a newer tausim.\n  Upgrade, or give --cache another folder."
    : "is damaged.\n  Delete it to record that reply again.";
  throw new ModelError("setup", `The cache entry ${file} ${advice}`);
}

/** The first writer wins and everyone continues with its entry, so that a replay follows what each process saw. */
async function publish(file: string, entry: Entry): Promise<Entry> {
  let draft: Draft | undefined;
  try {
    draft = draftOf(file);
    const { path } = draft;
    await writeFile(path, JSON.stringify(entry));
    // Some file systems have no hard links. There the last writer wins.
    await link(path, file).catch((error) => (codeOf(error) === "EEXIST" ? undefined : rename(path, file)));
  } catch (error) {
    const fix = "Free some space or make the --cache folder writable, then resume.";
    throw new ModelError("unavailable", `The reply cache cannot be written: ${messageOf(error)}\n  ${fix}`);
  } finally {
    draft?.discard();
  }
  return (await readEntry(file)) ?? entry;
}

async function record(model: Model, request: ChatRequest): Promise<Entry> {
  try {
    return { version: VERSION, completion: await model.complete(request) };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    const failure = ownFaultSchema.safeParse(error.failure).data;
    if (!failure) throw error;
    return { version: VERSION, failure, message: error.message, usage: error.usage };
  }
}

/** Whatever shapes a reply besides its request. Replies are recorded under the first, and looked for under both. */
export type Identities = [current: string, former?: string];

/** Records a model's replies, a file each, and plays them back. */
export function withCache(model: Model, role: string, [identity, former]: Identities, options: CacheOptions): Model {
  const { dir, replayOnly } = options;
  const fileFor = (key: string) => join(dir, key.slice(0, 2), `${key.slice(2)}.json`);
  return {
    name: model.name,
    priced: model.priced,
    async complete(request): Promise<Completion> {
      request.signal?.throwIfAborted();
      const file = fileFor(keyOf(identity, request));
      const recorded =
        (await readEntry(file)) ?? (former ? await readEntry(fileFor(keyOf(former, request))) : undefined);
      if (!recorded && replayOnly) {
        throw new NotRecorded(
          `${dir} holds no reply of the ${role} model ${model.name} to this request of ${request.sample}.\n` +
            `  Replay with the recorded run's tasks, seed, --${role}-llm and --${role}-llm-args, or give --no-replay-only.`,
        );
      }
      const entry = recorded ?? (await publish(file, await record(model, request)));
      if ("completion" in entry) return entry.completion;
      throw new ModelError(entry.failure, entry.message, entry.usage);
    },
  };
}
