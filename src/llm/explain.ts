import type { Usage } from "../base/usage.js";
import { type Fault, isOverload, objectsTo } from "./fault.js";
import { ModelError, type ModelFailure, REJECTED } from "./model.js";
import type { Target } from "./target.js";

const QUOTED_LENGTH = 400;

export const TOOL_FLAGS =
  "Start llama.cpp with --jinja, vLLM with --enable-auto-tool-choice and --tool-call-parser, or SGLang with --tool-call-parser";

type Explanation = readonly [failure: ModelFailure, problem: string, fix?: string];

function explanationOf(fault: Fault, { role, key, model, args }: Target, endpointIsDead: boolean): Explanation {
  const flag = (name: string) => `--${role}-${name}`;
  if (endpointIsDead) {
    if (isOverload(fault.symptoms)) return ["unavailable", "has been overloaded for minutes", "Resume later."];
    return fault.kind === "throttled"
      ? ["unavailable", "keeps refusing requests as too frequent", `Resume later, or set a rate with ${flag("rpm")}.`]
      : ["unavailable", "is not answering", `Check the server and ${flag("base-url")}, then resume.`];
  }
  switch (fault.kind) {
    case "overflow":
      return ["context_overflow", "ran out of context"];
    case "quota":
      return ["unavailable", "has no quota left", "Add credit or wait for the quota to renew, then resume."];
    case "key": {
      const problem = key ? `refused the key in ${key.source}` : "refused a request without a valid key";
      return ["setup", problem, `Put a valid key in a variable and name it with ${flag("api-key-env")}.`];
    }
    case "model":
      return [
        "setup",
        "was not found",
        `Check ${flag("llm")} (sent as "${model}") and ${flag("base-url")}, which usually ends in /v1.`,
      ];
    case "address":
      return [
        "setup",
        "is not a model API",
        `Check the scheme and path of ${flag("base-url")}, which usually ends in /v1.`,
      ];
    case "proxy":
      return ["setup", "cannot be reached through the proxy", "Check HTTP_PROXY, HTTPS_PROXY and NO_PROXY."];
    case "certificate":
      return [
        "setup",
        "has a certificate that is not trusted",
        `Check ${flag("base-url")}, or point NODE_EXTRA_CA_CERTS at its authority's certificate.`,
      ];
    case "tool_flags":
      return ["setup", "is not set up for tools", `${TOOL_FLAGS}, or give ${flag("llm")} a model that has tools.`];
    case "tool_schema":
      return [
        "setup",
        "does not accept a tool's definition",
        `Change that tool's name or schema, or switch ${flag("strict-tools")}.`,
      ];
    case "needs_stream":
      return ["setup", "only streams", `Add ${flag("stream")}.`];
    case "too_large":
      return ["outage", "sent too much"];
    case "needs_responses":
      return ["setup", "needs the Responses API", `Add ${flag("api")} responses.`];
    case "reasoning_echo":
      return [
        "setup",
        "objects to how its earlier reasoning is sent back",
        `Switch it with ${flag("echo-reasoning")} or --no-${role}-echo-reasoning.`,
      ];
    case "deadline":
      return ["outage", "took too long", `Allow more seconds with ${flag("request-timeout")}.`];
    case "throttled":
    case "flaky":
    case "down":
      return ["outage", "failed after every retry"];
    default: {
      const argument = Object.keys(args).find((name) => objectsTo(fault, name));
      if (argument) {
        return ["setup", `rejected the argument "${argument}"`, `Change or remove it in ${flag("llm-args")}.`];
      }
      if (fault.kind !== "unsupported") return ["outage", REJECTED];
      return ["setup", "does not know a field of the request", `Check ${flag("llm-args")} and ${flag("api")}.`];
    }
  }
}

/** The server's own words on one line, without secrets or control characters. */
export function quote({ symptoms: { status, code, text } }: Fault, { scrub }: Target): string {
  const words = scrub.error([status && `HTTP ${status}`, text || code].filter(Boolean).join(" "));
  const line = words.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH)}…` : line;
}

export function describeTarget({ role, model, baseUrl }: Target): string {
  return `The ${role} model ${model} at ${baseUrl}`;
}

/** The error for a fault that nothing more can be done about. */
export function explain(fault: Fault, target: Target, endpointIsDead: boolean, usage: Usage): ModelError {
  const [failure, problem, fix] = explanationOf(fault, target, endpointIsDead);
  const statement = `${describeTarget(target)} ${problem}: ${quote(fault, target)}`;
  return new ModelError(failure, fix ? `${statement}\n  ${fix}` : statement, usage);
}
