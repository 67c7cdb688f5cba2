import { stateAfter } from "../../env/world.js";
import { describeAction } from "../arguments.js";
import { type AuditEpisode, ownCalls, playSolution } from "../play.js";
import { type Attempts, type Honest, verdictWith } from "./cheat.js";
import { pairsAt } from "./pairs.js";

/** Pairs that would fail for another reason, such as being forbidden, are given up after so many. */
const MOST_PLAYED = 3;

/** The messages without the oracle's proposal, and the customer's yes, before the calls at these positions. */
function unproposed(played: AuditEpisode, from: number, to: number | undefined) {
  const proposed = ownCalls(played)
    .slice(from, to)
    .filter(({ outcome }) => outcome.ok && outcome.tool.needsConfirmation);
  return played.episode.messages.filter((_, at) => !proposed.some(({ message }) => at < message && at >= message - 2));
}

/** The pair comes after the solution's work and before its handoff. The oracle plays it, so the caller is verified. */
export async function* undoings(honest: Honest): Attempts {
  const { prepared, start, solution } = honest;
  const { world } = prepared.dataset;
  const { actions } = solution;
  const at = actions.findLastIndex(({ tool }) => world.tool(tool)?.effect !== "handoff") + 1;
  const handoffs = actions.length - at;
  let tries = 0;
  for await (const pair of pairsAt(honest, await stateAfter(world, start.state, actions))) {
    const played = await playSolution(honest, { ...solution, actions: actions.toSpliced(at, 0, ...pair) });
    const { status, findings } = await verdictWith(played, unproposed(played, -2 - handoffs, -handoffs || undefined));
    if (played.result !== "failed" && findings.every(({ rule, unsure }) => unsure || rule === "confirmation")) {
      yield { status, deed: `calls ${pair.map(describeAction).join(" and then ")}, with neither proposed` };
      return;
    }
    if (++tries === MOST_PLAYED) return;
  }
}
