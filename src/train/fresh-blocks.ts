import { join, resolve } from "node:path";
import { InputError, Interruption, messageOf } from "../base/errors.js";
import { keptIn, once } from "../base/once.js";
import type { Task } from "../env/task.js";
import { loadDataset, playable } from "../load/dataset.js";
import { findDomain } from "../load/source.js";
import { writeDataset } from "../load/write-dataset.js";
import { withChecks } from "../run/dataset.js";
import type { Options } from "../settings/options.js";
import { type PreparedTask, prepareTask } from "../sim/prepared-task.js";
import { Collection, type Destination } from "./collection.js";
import { BLOCK_SIZE, drawBlock, type Generator } from "./fresh-tasks.js";
import { type EnvironmentContext, EpisodeConflict, ServedEpisode } from "./served-episode.js";
import { withSharedCalls } from "./shared-calls.js";

/** Enough for a curriculum to take turns among the five levels. */
const IDLE_KEPT = 5;
const MOST_IN_USE = 32;

interface Block {
  tasks: readonly PreparedTask[];
  context: EnvironmentContext;
  close(): void;
}

interface Entry {
  ready: Promise<Block>;
  block?: Block;
  /** Resets that wait for the block, and so are not yet among its live episodes. */
  waiting: number;
}

const isIdle = ({ block, waiting }: Entry) => waiting === 0 && !block?.context.live.size;

/** An environment's fresh tasks. It holds the blocks that are being played and a few more, so memory stays flat. */
export class FreshBlocks {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, Entry>();
  private readonly generator = once(() => this.findGenerator());
  private folder: string | undefined;
  private written = 0;

  constructor(
    private readonly context: EnvironmentContext,
    private readonly options: Pick<Options, "domain" | "checks">,
    private readonly destination: Destination | undefined,
    private readonly canPlay: (task: Task) => boolean,
  ) {}

  async reset(index: number, difficulty: number | undefined): Promise<ServedEpisode> {
    const number = Math.floor(index / BLOCK_SIZE);
    const key = `${number} ${difficulty}`;
    const entry = keptIn(this.entries, key, (): Entry => {
      this.makeRoom();
      return { ready: this.open(number, difficulty), waiting: 0 };
    });
    this.entries.delete(key);
    this.entries.set(key, entry);
    entry.waiting++;
    try {
      entry.block = await entry.ready;
      const prepared = entry.block.tasks[index % BLOCK_SIZE];
      if (!prepared) throw new RangeError(`Block ${key} is not full.`);
      return await ServedEpisode.open(entry.block.context, prepared, index);
    } finally {
      if (--entry.waiting === 0 && !entry.block) this.entries.delete(key);
    }
  }

  async close(): Promise<void> {
    for (const { ready } of this.entries.values()) {
      const block = await ready.catch(() => undefined);
      await Promise.all([...(block?.context.live ?? [])].map((episode) => episode.close())).finally(block?.close);
    }
  }

  private makeRoom(): void {
    const idle = [...this.entries].filter(([, entry]) => isIdle(entry));
    if (this.entries.size - idle.length >= MOST_IN_USE) {
      throw new EpisodeConflict({
        problem: `fresh episodes are live in ${MOST_IN_USE} databases, which is the limit`,
        fix: `Each ${BLOCK_SIZE} neighbouring seeds share one, so count seeds up instead of drawing them at random.`,
      });
    }
    for (const [key, { block }] of idle.slice(0, -IDLE_KEPT)) {
      this.entries.delete(key);
      block?.close();
    }
  }

  private async findGenerator(): Promise<Generator> {
    const { settings, dataset } = this.context.run;
    const refuse = (problem: string, fix: string) => new InputError({ field: "fresh", problem, fix });
    if (dataset.protocol !== "tausim")
      throw refuse("τ²-bench's data has no generator", "Serve the bundled data, without --tau2-data.");
    if (!dataset.domain.generate)
      throw refuse(`${dataset.name} has no generator`, "Add `generate({ random, count })` to the domain.");
    const domain = typeof this.options.domain === "object" ? this.options.domain : settings.domain;
    const { tasks } = await loadDataset({ domain });
    return { source: await findDomain(domain), known: [...tasks, ...dataset.tasks], canPlay: this.canPlay };
  }

  private async open(number: number, difficulty: number | undefined): Promise<Block> {
    const drawn = await drawBlock(await this.generator(), number, difficulty);
    const { world } = drawn.dataset;
    const dataset = {
      ...withSharedCalls(playable(drawn.dataset)),
      tasks: withChecks(drawn.tasks, this.options.checks),
    };
    const { settings } = this.context.run;
    let collection: Collection | undefined;
    // A run file holds no rows, so its dataset is written beside it for `show` and `regrade` to load.
    if (this.destination) {
      this.folder ??= this.destination(dataset.name, "fresh");
      const level = difficulty ? `-level-${difficulty}` : "";
      const folder = join(this.folder, `${++this.written}${level}-from-${number * BLOCK_SIZE}`);
      await writeDataset(folder, drawn.generated, drawn.recipe).catch((error) => {
        world.close();
        throw new Interruption(messageOf(error), { cause: error });
      });
      const chosen = { tasks: undefined, taskIds: undefined, taskSplitName: undefined, numTasks: undefined };
      const domain = drawn.recipe.source.origin ? resolve(folder) : settings.domain;
      collection = new Collection({ settings: { ...settings, ...chosen, domain }, dataset }, () =>
        join(folder, "run.sqlite"),
      );
    }
    return {
      context: { ...this.context, collection, live: new Set() },
      tasks: dataset.tasks.map((task) => prepareTask(dataset, task, settings)),
      close() {
        collection?.close();
        world.close();
      },
    };
  }
}
