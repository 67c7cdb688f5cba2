import { isJsonObject, type Json, type JsonObject } from "../../base/json.js";
import type { CallPattern, Task } from "../../env/task.js";
import type { World } from "../../env/world.js";
import { writeTau2Message } from "../messages.js";
import { originalOf } from "../task-text.js";
import { KIND_OF } from "../tasks.js";

function originalCriteria(task: Task, list: "actions" | "env_assertions"): Json[] | undefined {
  const criteria = originalOf(task)?.evaluation_criteria;
  return isJsonObject(criteria) && Array.isArray(criteria[list]) ? criteria[list] : undefined;
}

const sideOf = (tool: string, world: World | undefined) => (world?.tool(tool)?.owner === "user" ? "user" : "assistant");

export function actionsFor(task: Task, calls: readonly CallPattern[], world: World | undefined): Json[] {
  return (
    originalCriteria(task, "actions") ??
    calls.map(({ tool, arguments: args, compare }, at) => ({
      action_id: `${tool}_${at}`,
      requestor: sideOf(tool, world),
      name: tool,
      arguments: args,
      compare_args: compare ?? null,
    }))
  );
}

export function assertionsFor(task: Task): Json[] {
  return (
    originalCriteria(task, "env_assertions") ??
    task.assertions.map(({ name, arguments: args, expected }) => ({
      env_type: "assistant",
      func_name: name,
      arguments: args,
      assert_value: expected,
    }))
  );
}

/** One of our tasks in as far as that format can say it, and whole under `tausim`. */
export function writeTau2Task(task: Task, world: World | undefined): JsonObject {
  const basis = Object.entries(KIND_OF).filter(([, kind]) => kind !== "required_call" && !task.advisory.includes(kind));
  const calls = task.setup.filter((step) => "call" in step);
  return {
    id: task.id,
    description: { purpose: task.description ?? null },
    user_scenario: { persona: task.persona ?? null, instructions: task.scenario },
    ticket: task.ticket ?? null,
    initial_state: {
      initialization_actions: calls.map(({ call, arguments: args }) => ({
        env_type: sideOf(call, world),
        func_name: call,
        arguments: args,
      })),
      message_history: task.history.length > 0 ? task.history.map(writeTau2Message) : null,
    },
    evaluation_criteria: {
      actions: actionsFor(task, task.actions, world),
      env_assertions: assertionsFor(task),
      communicate_info: task.outputs.map(({ value }) => String(value)),
      nl_assertions: task.questions.map(({ question }) => question),
      reward_basis: basis.map(([type]) => type),
    },
    user_tools: task.userTools ?? null,
    tausim: JSON.parse(JSON.stringify(task)),
  };
}
