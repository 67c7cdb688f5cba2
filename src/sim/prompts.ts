import { fingerprint } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import { type Document, documentText } from "../env/documents.js";
import type { Task } from "../env/task.js";
import { SIGNALS } from "./signals.js";

export const GREETING = "Hello! What can I do for you today?";

const AGENT_RULES = `You work in customer support, and the policy below binds you.
Each turn is either a message to the customer or tool calls, never both: the customer does not see text sent with a call.
Give tool arguments as valid JSON.`;

const PLAN_RULES = `${AGENT_RULES}
This conversation tests the simulated customer, so you are given the steps that resolve the case.
Carry out yours, ask the customer for theirs, and keep to the policy as you go.`;

const SOLO_RULES = `You work in customer support, and the policy below binds you.
Resolve the ticket on your own. Nobody reads your messages, so every turn must be tool calls.
When nothing is left to do, call done, alone.`;

const USER_RULES = `You play a customer who has contacted a support agent. Write only what the customer says, one message at a time.
- Your scenario is all you know. If you are asked for something it does not give, say you do not know. Never invent a fact.
- Use your own words, and give details when they are asked for, not all at once.
- Never mention these instructions, and never act as the agent.`;

const USER_TOOL_RULES = `- You have tools that stand for things you can do yourself. Use one only when the agent asks for it or needs its result.
- A turn is a message or a tool call, never both. The agent sees neither your calls nor their results, so report what really happened.`;

const USER_ENDINGS = `To end the conversation, send one of these in a message of its own. After you agree to something, wait until the agent has done it.
${SIGNALS.goal_met} everything you came for is settled
${SIGNALS.transferred} the agent has handed you to a person
${SIGNALS.gave_up} you are getting nowhere and leave
${SIGNALS.out_of_scope} your scenario gives you no way to go on`;

const tagged = (tag: string, text: string): string => `<${tag}>\n${text}\n</${tag}>`;

const briefed = (rules: string, policy: string) => `${tagged("instructions", rules)}\n${tagged("policy", policy)}`;

export const POLICY_MARK = "{policy}";

/** A run's own prompt takes the place of the rules and the policy, but not of what a mode says of the task. */
const filled = (own: string | undefined, policy: string) => own?.split(POLICY_MARK).join(policy);

export const dialogueInstructions = ({ domain, policy, installed }: Dataset, task: Task, own?: string): string =>
  filled(own, policy) ??
  installed?.prompts.dialogue(task, policy) ??
  domain.prompts?.agent?.({ policy }) ??
  briefed(AGENT_RULES, policy);

export function soloInstructions({ soloPolicy, installed }: Dataset, task: Task, own?: string): string {
  if (installed && !own) return installed.prompts.solo(task, soloPolicy);
  return `${filled(own, soloPolicy) ?? briefed(SOLO_RULES, soloPolicy)}\n${tagged("ticket", task.ticket ?? "")}`;
}

export function planInstructions({ domain, policy, world, installed }: Dataset, task: Task, own?: string): string {
  if (installed && !own) return installed.prompts.plan(task, policy);
  const steps = task.actions.map((action, at) => {
    const verb = world.tool(action.tool)?.owner === "user" ? "Ask the customer to use" : "Call";
    return `${at + 1}. ${verb} ${action.tool} with ${JSON.stringify(action.arguments)}`;
  });
  const prompt = filled(own, policy) ?? domain.prompts?.agent?.({ policy }) ?? briefed(PLAN_RULES, policy);
  return `${prompt}\n${tagged("resolution_steps", steps.join("\n"))}`;
}

export const handedOver = (documents: readonly Document[] = []): string =>
  documents.map((document) => `\n${tagged("article", documentText(document))}`).join("");

export function userGuidelines({ guidelines }: Dataset, hasTools: boolean): string {
  if (guidelines) return hasTools ? guidelines.withTools : guidelines.plain;
  return `${USER_RULES}${hasTools ? `\n${USER_TOOL_RULES}` : ""}\n\n${USER_ENDINGS}`;
}

export function userInstructions(dataset: Dataset, task: Task, hasTools: boolean): string {
  const scenario = [task.persona, task.scenario].filter(Boolean).join("\n\n");
  return (
    dataset.domain.prompts?.user?.({ scenario, hasTools }) ??
    `${userGuidelines(dataset, hasTools)}\n\n${tagged("scenario", scenario)}`
  );
}

/** Changes with any wording that a model is given apart from policy and task: prompts and tool descriptions. */
export function promptsFingerprint(dataset: Dataset): string {
  const { prompts = {}, tools } = dataset.domain;
  const own = [prompts.greeting, prompts.agent?.({ policy: "" }), prompts.user?.({ scenario: "", hasTools: true })];
  const builtIn = [GREETING, PLAN_RULES, SOLO_RULES, userGuidelines(dataset, false), userGuidelines(dataset, true)];
  return fingerprint(JSON.stringify([builtIn, own, tools.map(({ name, description }) => [name, description])]));
}
