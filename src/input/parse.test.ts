import { expect, it } from "vitest";
import { z } from "zod";
import { taskSchema } from "../env/task.js";
import { parseForgivingly, parseWith } from "./parse.js";

const place = { file: "t.yaml", field: "tasks[3]" };

it("reports every problem with its path and fix", () => {
  const task = {
    required_calls: [],
    actions: [{ tool: 5 }],
    outputs: [{ type: "mony", value: [] }],
    setup: [{ table: "a", putt: {}, put: {} }],
    script: { lines: [{ say: "Hi", on: "refusall" }] },
  };
  expect(() => parseWith(taskSchema, task, place)).toThrowErrorMatchingInlineSnapshot(`
    [InputError: t.yaml: tasks[3].id: missing
      Add it, as text.
    t.yaml: tasks[3].script.lines[0].on: "refusall" is not allowed
      Did you mean "refusal"?
    t.yaml: tasks[3].actions[0].tool: expected text, but found 5
      Put it in quotes.
    t.yaml: tasks[3].outputs[0].type: "mony" is not allowed
      Did you mean "money"?
    t.yaml: tasks[3].outputs[0].value: expected text or a number, but found a list
    t.yaml: tasks[3].setup[0].putt: unknown field
      Did you mean "put"?
    t.yaml: tasks[3].required_calls: unknown field
      Did you mean "requiredCalls"?]
  `);
});

it("returns the parsed value", () => {
  expect(parseWith(z.object({ n: z.number().default(1) }), {}, place)).toEqual({ n: 1 });
});

it("forgives a number where text is due, and looks past an unknown field", () => {
  const task = { id: 7, scenaro: "", script: { lines: ["Hi"], facts: { zip: 19122 } } };
  const { value, problems } = parseForgivingly(taskSchema, task, place);
  expect(value).toMatchObject({ id: "7", script: { facts: { zip: "19122" } } });
  expect(problems).toEqual([
    { file: "t.yaml", field: "tasks[3].scenaro", problem: "unknown field", fix: 'Did you mean "scenario"?' },
  ]);
  expect(task.id).toBe(7);
});

it("names the fields of an object in whose place a plain value stands", () => {
  expect(() => parseWith(taskSchema, { id: "a", outputs: [40] }, place)).toThrow(
    "expected an object, but found 40\n  Its fields are type, value, alternatives, unit.",
  );
});

it("does not repeat a value that may be a key", () => {
  const parse = () => parseWith(z.object({ args: z.object({}) }), { args: '{"api_key":"hunter2"}' }, {});
  expect(parse).toThrow(/^args: expected an object, but found other text$/);
});
