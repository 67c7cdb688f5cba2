import type { ToolSpec } from "../base/calls.js";

/** How chat templates have a model write a call. Each captures the tool's name. */
const FORMS = [
  /"(?:name|tool|function)"\s*:\s*"([\w.-]+)"\s*,\s*"(?:arguments|parameters|args|input)"\s*:/g,
  /"(?:arguments|parameters)"\s*:\s*\{.{0,2000}?\}\s*,\s*"name"\s*:\s*"([\w.-]+)"/gs,
  /<(?:function=|invoke name=")([\w.-]+)/g,
  /(?:<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_call>call:|<｜tool▁(?:sep|call▁begin)｜>)\s*([\w.-]+)/g,
  /(?:to=|<\|tool_call_begin\|>\s*)functions\.([\w.-]+)/g,
  /(?:^\s*|<\|tool_call_start\|>|<\|python_start\|>)\[([\w.-]+)\(/g,
];

/** The tool that a reply calls in plain text, as it does when the server has no parser for the model's calls. */
export function calledInText(text: string, tools: readonly ToolSpec[]): string | undefined {
  return FORMS.flatMap((form) => [...text.matchAll(form)])
    .map(([, name]) => name)
    .find((called) => tools.some(({ name }) => name === called));
}
