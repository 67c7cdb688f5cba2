import { contextWithoutDatabase, recordedOutcome, refusalIn, Toolbox } from "./calling.js";
import { inTime } from "./in-time.js";
import { isAwaited } from "./tool.js";
import type { World } from "./world.js";

const NO_ROWS = "an async tool cannot use the database. Make it synchronous, or split it in two.";

/** A world that also runs its domain's async tools, which touch no rows. A replay takes their recorded results. */
export function withAwaitedTools(inner: World): World {
  const tools = new Toolbox(inner.domain.tools.filter(isAwaited));
  if (tools.named.size === 0) return inner;
  const context = contextWithoutDatabase(NO_ROWS, inner.domain.now);
  const own: Pick<World, "call" | "replay"> = {
    async call(state, access, call) {
      if (!tools.named.has(call.name)) return inner.call(state, access, call);
      try {
        const { tool, input } = tools.admit(access, call);
        return { ok: true, state, tool, input, result: await inTime(() => tool.run(input, context)) };
      } catch (error) {
        return { ...refusalIn(error, call.name), state };
      }
    },
    replay(state, access, call, recorded) {
      const tool = tools.named.get(call.name);
      return tool ? recordedOutcome(state, tool, call, recorded) : inner.replay(state, access, call, recorded);
    },
  };
  return Object.assign(Object.create(inner), own);
}
