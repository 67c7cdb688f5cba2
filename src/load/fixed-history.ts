import { z } from "zod";
import { InputError } from "../base/errors.js";
import { isJsonObject, type Json } from "../base/json.js";
import type { Domain } from "../env/domain.js";
import type { TaskInput } from "../env/task.js";
import { looseName } from "../input/names.js";
import { parseWith } from "../input/parse.js";
import { type Row, readTable } from "../input/table.js";
import { isJsonFile, stemOf } from "../input/text.js";
import { Problems } from "./problems.js";

const text = z.string().trim().min(1);
const word = (value: unknown) => (typeof value === "string" ? looseName(value) : value);
const lowerCaseKeys = (value: Json) =>
  isJsonObject(value) ? Object.fromEntries(Object.entries(value).map(([key, part]) => [looseName(key), part])) : value;

const turnSchema = z.preprocess(
  lowerCaseKeys,
  z.object({ role: z.preprocess(word, z.enum(["user", "assistant", "agent"])), content: z.string() }),
);

const problemSchema = z.object({
  QUESTION_ID: z.union([text, z.number()]).nullish(),
  AXIS: z.string().trim().nullish(),
  CONVERSATION: z
    .array(turnSchema)
    .min(1)
    .refine((turns) => [undefined, "user"].includes(turns.at(-1)?.role), "expected the last turn to be the user's"),
  TARGET_QUESTION: text,
  PASS_CRITERIA: z.preprocess(
    (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : word(value)),
    z.enum(["yes", "no"]),
  ),
  REFERENCE_FACTS: z.union([z.string(), z.array(text)]).nullish(),
});

function toTask(file: string, { line, cells }: Row, index: number): TaskInput {
  const row = parseWith(problemSchema, cells, { file, line });
  const facts = [row.REFERENCE_FACTS ?? []].flat().join("\n");
  return {
    id: String(row.QUESTION_ID ?? index + 1),
    family: row.AXIS || undefined,
    history: row.CONVERSATION.map(({ role, content }) => ({ role: role === "user" ? "user" : "agent", content })),
    singleReply: true,
    questions: [{ question: row.TARGET_QUESTION, answer: row.PASS_CRITERIA, facts: facts || undefined }],
  };
}

/** A MultiChallenge-style file as a domain with no tables or tools, and a one-reply task for each line. */
export async function readFixedHistories(file: string): Promise<Domain> {
  if (!isJsonFile(file)) {
    const fix = "Name a domain's folder or module, or a JSON Lines file of fixed conversations.";
    throw new InputError({ file, problem: "this file is not a domain", fix });
  }
  const { rows } = await readTable(file, {
    columns: Object.keys(problemSchema.shape),
    required: ["CONVERSATION", "TARGET_QUESTION", "PASS_CRITERIA"],
    aliases: { FACTS: "REFERENCE_FACTS", REFERENCE: "REFERENCE_FACTS" },
  });
  const problems = new Problems();
  const tasks: TaskInput[] = [];
  for (const [index, row] of rows.entries()) {
    const task = await problems.attempt(() => toTask(file, row, index));
    if (task) tasks.push(task);
  }
  if (problems.any) throw await problems.toError();
  const name = stemOf(file);
  // Such a conversation is not customer service, so the agent gets no service prompt.
  return { name, schema: {}, tools: [], policy: "", tasks, prompts: { agent: () => "You are a helpful assistant." } };
}
