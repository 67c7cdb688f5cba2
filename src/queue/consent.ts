import { resolve } from "node:path";
import { InputError, type Problem } from "../base/errors.js";
import { isLoopback } from "../http/guard.js";
import { resolveTarget } from "../llm/target.js";
import { BUNDLED_NAMES } from "../load/bundled.js";
import { agentSettings, kindOfAgent } from "../settings/agent-address.js";
import type { Options } from "../settings/options.js";
import { MODEL_ROLES, type Settings } from "../settings/schema.js";
import { refuseLocalParts } from "./protocol.js";

/** What a worker's operator has agreed to. */
export interface Consent {
  /** Used in place of a job's own. */
  domain?: string;
  tau2Data?: string;
  tau2Python?: string;
  /** Agents, stop controllers, model addresses, key variables and cache folders that a job may name. */
  allow: readonly string[];
}

const isUnder = (url: string, allowed: string): boolean =>
  /^https?:\/\//i.test(allowed) &&
  URL.canParse(allowed) &&
  `${url}/`.startsWith(new URL(allowed).href.replace(/\/*$/, "/"));

function unasked(deed: string, value: string, flag = "--allow"): Problem {
  return {
    problem: `the run asks it to ${deed} ${value}`,
    fix: `If you trust that, start it with ${flag} and that value.`,
  };
}

function modelProblems({ models }: Settings, { allow }: Consent): Problem[] {
  return MODEL_ROLES.flatMap((role) => {
    const model = models[role];
    if (!model) return [];
    // With no environment, so that no key is touched before there is consent.
    const { baseUrl, official } = resolveTarget(role, model, {});
    const isKnown = official || isLoopback(new URL(baseUrl).hostname) || allow.some((entry) => isUnder(baseUrl, entry));
    const { apiKeyEnv } = model;
    return [
      ...(isKnown ? [] : [unasked(`send the ${role} model's requests and key to`, baseUrl)]),
      ...(apiKeyEnv && !allow.includes(apiKeyEnv) ? [unasked("take a key from the variable", apiKeyEnv)] : []),
    ];
  });
}

/**
 * A job's settings as this worker will use them. Anyone who can write to Redis can write a job, so code, addresses,
 * variables and folders to write in are refused unless the operator named them too.
 */
export function consentTo(asked: Settings, consent: Consent): { settings: Settings; given: Options } {
  refuseLocalParts(asked);
  const { allow } = consent;
  const { domain, tau2Python, agent, stopController, cache } = asked;
  const isAllowedPath = (path: string) => allow.some((entry) => resolve(entry) === path);
  const ownAgent = allow.find((entry) => kindOfAgent(entry) && agentSettings(entry).agent === agent);
  const problems = [
    tau2Python && !consent.tau2Python && unasked("start the interpreter", tau2Python, "--tau2-python"),
    !tau2Python &&
      consent.domain === undefined &&
      !BUNDLED_NAMES.includes(domain) &&
      unasked("load the domain", domain, "--domain"),
    kindOfAgent(agent) && !ownAgent && unasked("use the agent", agent),
    stopController && !isAllowedPath(stopController) && unasked("load the stop controller", stopController),
    cache && !isAllowedPath(cache.dir) && unasked("keep replies in", cache.dir),
    ...modelProblems(asked, consent),
  ].filter((problem) => typeof problem === "object");
  if (problems.length > 0) throw new InputError(problems);
  const settings = {
    ...asked,
    domain: tau2Python ? domain : (consent.domain ?? domain),
    tau2Python: tau2Python && consent.tau2Python,
    tau2Data: asked.tau2Data && (consent.tau2Data ?? asked.tau2Data),
    // A command means what it means in the operator's folder, not in one that the job chooses.
    ...(ownAgent && agentSettings(ownAgent)),
  };
  return { settings, given: { agent: ownAgent } };
}
