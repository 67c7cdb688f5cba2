import type { ToolSpec } from "../../../base/calls.js";
import { oncePer, recently } from "../../../base/once.js";
import type { Domain } from "../../../env/domain.js";
import { isUtterance } from "../../../env/message.js";
import type { Participant, Reply } from "../../../env/participant.js";
import { callsIn } from "../../../env/replay.js";
import type { Script } from "../../../env/script.js";
import type { Action } from "../../../env/task.js";
import { keyTerms } from "../../../language/terms.js";
import { decide } from "./decide.js";
import { type Facts, knows, stateFact } from "./facts.js";
import { memoryOf } from "./memory.js";
import { positionIn } from "./position.js";
import { type Reader, readMessage } from "./reading.js";
import { nextLine, say } from "./say.js";
import { nextCall } from "./tools.js";

/** Keeps a `followRequest` that never finishes from holding the turn for ever. */
const MAX_CALLS_PER_REQUEST = 20;

/** What the customer knows once so many lines are said. The objects stay the same, so what is read from them is kept. */
const factsAfter = oncePer(({ facts, lines }: Script) => {
  const known = [facts];
  for (const line of lines) known.push({ ...known.at(-1), ...line.facts });
  return known;
});

/** A message is read once, however many calls the customer makes in answer to it. */
const readingsWith = oncePer((facts: Facts) => recently(8, (message) => readMessage(message, facts)));

const termsOfTools = oncePer((tools: readonly ToolSpec[]) => keyTerms(tools.map(({ name }) => name).join(" ")));

const making = (call: Action): Exclude<Reply, string> => ({
  toolCalls: [{ name: call.tool, arguments: call.arguments }],
});

/**
 * A customer who follows a script: they read the agent's message, decide, and say. Each reply depends on the view alone,
 * so an episode can be resumed or forked.
 */
export function scriptUser(
  script: Script,
  domain: Partial<Pick<Domain, "followRequest" | "tools">> = {},
  read: Reader = (message, facts) => readingsWith(facts)(message),
): Participant {
  return {
    async respond(view) {
      const { messages, tools } = view;
      const position = positionIn(messages);
      const { before, latest, since, used } = memoryOf(messages);
      const made = callsIn(since).map(({ call, response }) => ({
        tool: call.name,
        arguments: call.arguments,
        result: response.content,
      }));
      const next = script.lines[position.linesSaid];
      const facts = factsAfter(script)[position.linesSaid] ?? {};
      if (position.linesSaid === 0 || next?.on === "turn") {
        const call = next?.calls?.[made.length];
        if (call) return making(call);
        // A script without goals may be a recording, whose lines are said word for word.
        if (position.linesSaid === 0 || !script.goals) return nextLine({ script, position });
        const { usage, facts: asked } = await read(latest?.content ?? "", facts, view);
        const answers = asked.filter((name) => knows(facts, name)).map((name) => stateFact(facts, name));
        return { ...nextLine({ script, position }, answers), usage };
      }

      const { usage, ...reading } = await read(latest?.content ?? "", facts, view);
      if (tools.length > 0 && made.length < MAX_CALLS_PER_REQUEST && reading.handover !== "done") {
        const call = nextCall(reading.english, made, {
          tools,
          domain,
          used: [...used],
          previous: before?.content ?? "",
        });
        if (call) return { ...making(call), usage };
      }
      const situation = {
        script,
        position,
        facts,
        toolTerms: termsOfTools(tools),
        isRepeat: latest?.content === before?.content,
        hasActed: made.length > 0,
      };
      const decision = decide(reading, situation);
      const results = made.map(({ tool, result }) => `${tool}: ${result}`);
      const said = say(
        decision,
        reading,
        situation,
        results,
        messages.findLast((message) => isUtterance(message, "user"))?.content,
      );
      const isAnswered = made.length > 0 || decision.act !== "answer" || decision.pick || decision.restates === "line";
      const notes = [
        ...(reading.notes ?? []),
        ...(reading.unclear === undefined || isAnswered ? [] : [`not understood: ${reading.unclear.slice(0, 200)}`]),
      ];
      return { ...said, usage, notes: notes.length > 0 ? notes : undefined };
    },
  };
}
