import { fileURLToPath } from "node:url";
import type { Json, JsonObject } from "../../src/base/json.js";
import { fileWith, folderWith } from "./folders.js";

/** Small files in τ²-bench's formats, for the domain at this path. */
export const LIBRARY = fileURLToPath(new URL("../fixtures/tau2-library/domain.ts", import.meta.url));

const asContent = (value: Json | Uint8Array) =>
  typeof value === "string" || value instanceof Uint8Array ? value : JSON.stringify(value);

/** A temporary folder with these files. Anything but text is written as JSON. */
export function jsonFolder(files: Record<string, Json | undefined>): string {
  const present = Object.entries(files).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, asContent(value)]],
  );
  return folderWith(Object.fromEntries(present));
}

export const resultsFile = (content: Json | Uint8Array): string => fileWith("results.json", asContent(content));

export const RENEW = { action_id: "a", name: "renew_loan", arguments: { title: "Tides" } };

export function tau2Task(id: string, criteria: JsonObject | null = { actions: [RENEW] }, more: JsonObject = {}) {
  return { id, user_scenario: { instructions: "Keep Tides for longer." }, evaluation_criteria: criteria, ...more };
}

/** A checkout with the library's folder, in which `changes` replace or remove files. */
export function libraryCheckout(changes: Record<string, Json | undefined> = {}): string {
  const files = {
    "db.json": { members: { m1: { name: "Ines", loans: [{ title: "Tides", renewals: 0 }] } } },
    "user_db.toml": "[card]\nfrozen = false\nissued = 2024-01-05T09:30:00\n",
    "policy.md": "Loans may be renewed.",
    "tasks.json": [tau2Task("0")],
    ...changes,
  };
  return jsonFolder({
    ...Object.fromEntries(Object.entries(files).map(([name, file]) => [`data/tau2/domains/library/${name}`, file])),
    "data/tau2/user_simulator/simulation_guidelines.md": "Play the member.",
    "data/tau2/user_simulator/simulation_guidelines_tools.md": "Play the member, who has a card.",
  });
}

export const said = (role: "assistant" | "user", content: string): JsonObject => ({ role, content, tool_calls: null });

export function called(role: "assistant" | "user", name: string, args: JsonObject = {}, error = false): JsonObject[] {
  return [
    { role, content: null, tool_calls: [{ id: "c", name, arguments: args, requestor: role }] },
    { role: "tool", id: "c", content: error ? "Error: no" : "Done", requestor: role, error },
  ];
}

export function conversation(...middle: (JsonObject | JsonObject[])[]): JsonObject[] {
  const opening = [said("assistant", "Hello."), said("user", "Please renew Tides.")];
  return [...opening, ...middle.flat(), said("assistant", "That is all."), said("user", "###STOP###")];
}

export function simulation(id: string, fields: JsonObject = {}): JsonObject {
  return {
    id,
    task_id: "0",
    trial: 0,
    start_time: "2025-03-01T10:00:00",
    end_time: "2025-03-01T10:00:04",
    duration: 4,
    termination_reason: "user_stop",
    reward_info: { reward: 1 },
    messages: conversation(called("assistant", "renew_loan", { title: "Tides" })),
    ...fields,
  };
}

export function results(simulations: JsonObject[], tasks: JsonObject[] = [tau2Task("0")], info: JsonObject = {}) {
  return {
    info: {
      git_commit: "0",
      num_trials: 1,
      max_steps: 200,
      max_errors: 10,
      agent_info: { implementation: "llm_agent", llm: "some-model" },
      user_info: { implementation: "user_simulator", llm: "other-model" },
      environment_info: { domain_name: "library", policy: "Loans may be renewed." },
      ...info,
    },
    tasks,
    simulations,
  };
}

export function tau1Entry(task_id: number, trial: number, reward: number): JsonObject {
  const call = { id: "c", type: "function", function: { name: "renew_loan", arguments: '{"title": "Dunes"}' } };
  const task = {
    user_id: "m1",
    instruction: "Keep Tides.",
    actions: [{ name: "renew_loan", kwargs: {} }],
    outputs: [],
  };
  const traj: JsonObject[] = [
    { role: "system", content: "Loans may be renewed." },
    { role: "user", content: "Please renew it." },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "c", name: "renew_loan", content: "Error: no such loan" },
    { role: "assistant", content: "That did not work." },
    { role: "user", content: "###STOP###" },
  ];
  return { task_id, trial, reward, traj, info: { task, source: "user", reward_info: { reward } } };
}
