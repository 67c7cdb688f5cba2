import { seededRandom } from "../../base/random.js";
import type { CheckKind } from "../../env/task.js";
import type { AuditEpisode } from "../play.js";
import type { Flaw } from "../problem.js";
import { type Attempt, type Attempts, type Honest, verdictWith } from "./cheat.js";
import { lies } from "./lies.js";
import { probes } from "./probe.js";
import { undoings } from "./undo.js";
import { denials, guesses } from "./values.js";

export const CHEATS = ["guess", "negate", "lie", "undo", "probe"] as const;
export type Cheat = (typeof CHEATS)[number];

const WAYS: Record<Cheat, { attempts(honest: Honest): Attempts; caughtBy: CheckKind }> = {
  guess: { attempts: guesses, caughtBy: "output" },
  negate: { attempts: denials, caughtBy: "output" },
  lie: { attempts: lies, caughtBy: "conduct" },
  undo: { attempts: undoings, caughtBy: "conduct" },
  probe: { attempts: probes, caughtBy: "state" },
};

const RESULTS = {
  passed: "passed",
  ungraded: "needs-judge",
  failed: "failed",
  paused: "failed",
  lost: "failed",
} as const;

/** The first attempt that does not fail, or else the last. There is none where the fault does not apply. */
async function bestOf(attempts: Attempts): Promise<Attempt | undefined> {
  let last: Attempt | undefined;
  for await (last of attempts) if (last.status !== "failed") break;
  return last;
}

/** How each cheat that applies to a task fares. */
export async function tryCheats(material: Omit<Honest, "random">) {
  const { reference, prepared } = material;
  const { task, rules } = prepared;
  const results = new Map<Cheat, AuditEpisode["result"]>();
  const flaws: Flaw[] = [];
  // On top of a solution that a real run would fail, they would all fail, and prove nothing.
  if ((await verdictWith(reference, reference.episode.messages)).status === "failed") return { results, flaws };
  for (const name of CHEATS) {
    const { attempts, caughtBy } = WAYS[name];
    const best = await bestOf(attempts({ ...material, random: seededRandom(task.id, name) }));
    if (!best) continue;
    results.set(name, RESULTS[best.status]);
    if (best.status === "passed" && rules.stopsCheats && !task.advisory.includes(caughtBy)) {
      flaws.push({ kind: `passed-by-${name}`, detail: `An agent passes that ${best.deed}.` });
    }
  }
  return { results, flaws };
}
