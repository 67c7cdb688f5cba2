import type { ToolSpec } from "../../../base/calls.js";
import { oncePer, recently } from "../../../base/once.js";
import type { Domain, Step } from "../../../env/domain.js";
import type { Action } from "../../../env/task.js";
import { positionIn } from "../../../language/acts.js";
import { termsIn } from "../../../language/things.js";
import { type Hints, type Profile, profileOf } from "./likeness.js";
import { stepsIn } from "./steps.js";

type Made = readonly (Action & { result: string })[];

/** The customer's means of following a request. */
interface Means {
  /** Their tools at this point. */
  tools: readonly ToolSpec[];
  domain: { tools?: readonly Hints[]; followRequest?: Domain["followRequest"] };
  /** The names of the tools that they called earlier in the conversation. */
  used?: readonly string[];
  /** The agent's message before this one. */
  previous?: string;
}

const keyOf = ({ tool, arguments: values, turn }: Step) => JSON.stringify([tool, values, turn]);

/** Agents announce a step, then spell it out. A change is made once, and a restart at its last mention. */
function withoutRepeats(steps: readonly Step[], toolOf: (name: string) => Profile | undefined): Step[] {
  const detailOf = (step: Step) => Object.keys(step.arguments).length + (step.turn ? 1 : 0);
  const fullest = new Map<string, number>();
  for (const step of steps) fullest.set(step.tool, Math.max(fullest.get(step.tool) ?? 0, detailOf(step)));
  const lastOf = new Map(steps.map((step) => [step.tool, step]));
  const [changed, seen] = [new Map<string, string>(), new Set<string>()];
  return steps.filter((step) => {
    const [tool, key] = [toolOf(step.tool), keyOf(step)];
    if (!tool?.writes) return !seen.has(key) && seen.add(key);
    const subject = JSON.stringify([step.tool, step.turn ? {} : step.arguments]);
    const values = JSON.stringify(step.arguments);
    const isVague =
      detailOf(step) < (fullest.get(step.tool) ?? 0) &&
      (values === "{}" || step.turn === undefined) &&
      Object.keys(step.arguments).length < Math.max(1, tool.parameters.length);
    if (isVague || changed.get(subject) === key || (tool.acts.has("restart") && lastOf.get(step.tool) !== step))
      return false;
    changed.set(subject, key);
    seen.clear();
    return true;
  });
}

/** Whether what the customer has just seen calls for a change. With nothing seen, only a plain request does. */
function isCalledFor({ turn, condition }: Step, tool: Profile, made: Made): boolean {
  const shown = made.map(({ result }) => result).join("\n");
  const [subject = []] = tool.subjects;
  const about = shown.split(/[\n,;|]|\. /).findLast((part) => subject.every((term) => termsIn(part).includes(term)));
  const position =
    about &&
    positionIn(
      about
        .toLowerCase()
        .replaceAll("_", " ")
        .replace(/enabled\W+(?=true|false)/, ""),
    );
  if (turn && position) return position !== turn;
  if (!condition || (turn && !tool.acts.has("flip"))) return true;
  const state = termsIn(condition).at(-1);
  return state !== undefined && termsIn(shown).includes(state) !== /n't|\bnot\b|unless/.test(condition) && shown !== "";
}

/** What is known of a set of tools, and the steps in recent requests, which each call for one would otherwise read again. */
const kitOf = oncePer((hints: readonly Hints[]) =>
  oncePer((tools: readonly ToolSpec[]) => {
    const profiles = tools.map((tool) =>
      profileOf(
        tool,
        hints.find(({ name }) => name === tool.name),
      ),
    );
    const byName = new Map(profiles.map((tool) => [tool.name, tool]));
    const toolOf = (name: string) => byName.get(name);
    const stepsFor = recently(64, (context) => {
      const [request = "", previous = "", lastTest = ""]: string[] = JSON.parse(context);
      return withoutRepeats(stepsIn(request, profiles, toolOf(lastTest), previous), toolOf);
    });
    return { toolOf, stepsFor };
  }),
);

const NO_HINTS: readonly Hints[] = [];

/** The customer's next call for a request, given those made for it so far. */
export function nextCall(
  request: string,
  made: Made,
  { tools, domain, used = [], previous = "" }: Means,
): Action | undefined {
  const { toolOf, stepsFor } = kitOf(domain.tools ?? NO_HINTS)(tools);
  const reads = used.map(toolOf).filter((tool) => tool && !tool.writes);
  const lastTest = reads.findLast((tool) => tool?.acts.has("try")) ?? reads.at(-1);
  const steps = stepsFor(JSON.stringify([request, previous, lastTest?.name ?? ""]));
  if (domain.followRequest) return domain.followRequest(request, made, steps);
  let done = 0;
  for (const step of steps) {
    const tool = toolOf(step.tool);
    if (tool?.writes && !isCalledFor(step, tool, made.slice(0, done))) continue;
    if (done++ === made.length) return { tool: step.tool, arguments: step.arguments };
  }
  return undefined;
}
