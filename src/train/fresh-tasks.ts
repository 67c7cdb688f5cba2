import { InputError, Interruption, messageOf } from "../base/errors.js";
import { seededRandom } from "../base/random.js";
import type { Task } from "../env/task.js";
import type { DomainSource } from "../load/source.js";
import { generateDataset, type Recipe } from "../load/write-dataset.js";
import { selectTasks } from "../run/select.js";

/** So many neighbouring fresh tasks come from one generated dataset, and share its database. */
export const BLOCK_SIZE = 64;

/** The first is near the size of a bundled dataset, so that every kind of task comes. A draw can fail or fall short. */
const COUNTS = [128, 192, 256, 512];

/** Far from the seeds that people give to `generate`. */
const SEEDS = [2 ** 40, 2 ** 41] as const;

export interface Generator {
  source: DomainSource;
  /** The domain's own tasks, of every split. */
  known: readonly Task[];
  canPlay(task: Task): boolean;
}

const isTest = ({ splits }: Task) => splits.includes("test");

/** A generator keeps combinations of requests apart only within one dataset, so another seed can draw the test's. */
function traitsOf({ scenario, ticket, metadata }: Task): string[] {
  const parts = Array.isArray(metadata?.parts) ? metadata.parts.toSorted().join("+") : undefined;
  return [scenario ?? ticket, parts].filter((trait) => trait !== undefined);
}

/** The tasks of one block, with all that was generated for them. It depends on nothing but its arguments. */
export async function drawBlock({ source, known, canPlay }: Generator, block: number, difficulty?: number) {
  const heldOut = new Set(known.filter(isTest).flatMap(traitsOf));
  const isFit = (task: Task) => !isTest(task) && canPlay(task) && !traitsOf(task).some((trait) => heldOut.has(trait));
  const random = seededRandom("fresh", block, difficulty ?? "any");
  let why = "";
  for (const count of COUNTS) {
    const recipe: Recipe = { source, seed: random.int(...SEEDS), count, difficulty };
    try {
      const { generated, dataset } = await generateDataset(recipe);
      const fit = selectTasks(dataset.tasks, {}).filter(isFit);
      if (fit.length >= BLOCK_SIZE)
        return { recipe, generated, dataset, tasks: random.shuffle(fit).slice(-BLOCK_SIZE) };
      dataset.world.close();
      why = `Asked for ${count}, its generator made ${fit.length} that can be served and are unlike the test split, but ${BLOCK_SIZE} are needed.`;
    } catch (error) {
      if (error instanceof InputError && error.problems[0]?.field === "--difficulty") {
        const fix = "Leave it out, or serve a hard dataset.";
        throw new InputError({ field: "difficulty", problem: `the tasks of ${source.name} have no levels`, fix });
      }
      why = messageOf(error);
    }
  }
  // Not the caller's fault, and the cause may quote a task.
  throw new Interruption(`No fresh tasks of ${source.name} could be made. ${why}`);
}
