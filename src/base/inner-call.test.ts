import { expect, test } from "vitest";
import { innerCall } from "./inner-call.js";
import type { JsonObject } from "./json.js";

test("shows the tool behind a wrapper, with its arguments", () => {
  expect(innerCall("call_any", { any_tool_name: "freeze", arguments: '{"card": 1}' })).toEqual({
    name: "call_any → freeze",
    arguments: { card: 1 },
  });
});

test.each<[string, JsonObject]>([
  ["give_any", { tool_name: "freeze" }],
  ["call_any", { tool_name: "freeze", arguments: "{card" }],
  ["call_any", { tool_name: "freeze", arguments: "{}", note: "more" }],
  ["call_customer", { number: "555" }],
])("leaves %s %j as it is", (name, args) => {
  expect(innerCall(name, args)).toEqual({ name, arguments: args });
});
