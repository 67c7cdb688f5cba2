import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { inLanes } from "../base/awaitable.js";
import { Interruption } from "../base/errors.js";
import type { Task } from "../env/task.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { backstop, costOf } from "../sim/caps.js";
import { episodeId, type Stop } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import type { Outline } from "../store/outline.js";
import type { RunFile } from "../store/run-file.js";
import { Checkpoints } from "./checkpoints.js";
import type { Plan, Progress, RunControls } from "./plan.js";
import { openEpisode } from "./play.js";
import { Rejections } from "./rejections.js";

export const isFinal = (status: string | undefined): boolean => status === "passed" || status === "failed";

export const totalCost = ({ spent, judgeUsage }: Pick<Outline, "spent" | "judgeUsage">): number =>
  costOf(spent) + (spent.controller?.cost ?? 0) + (judgeUsage?.cost ?? 0);

/** Plays whatever a run file still lacks. Starting a run and resuming one are the same thing. */
export class Schedule {
  private readonly halt = new AbortController();
  private readonly checkpoints: Checkpoints;
  private readonly branches = new Map<string, Task[]>();
  private readonly progress: Progress;
  private readonly rejections: Rejections;
  private cost: number;
  private heldBack = false;

  constructor(
    private readonly file: RunFile,
    private readonly plan: Plan,
    private readonly controls: RunControls,
  ) {
    setMaxListeners(0, this.halt.signal);
    this.checkpoints = new Checkpoints(file, (error) => this.halt.abort(error));
    const { dataset, settings } = plan;
    this.rejections = new Rejections(settings.maxConcurrency);
    for (const task of dataset.tasks) {
      this.branches.set(task.id, []);
      if (task.parent !== undefined) this.branches.get(task.parent)?.push(task);
    }
    this.progress = { planned: dataset.tasks.length * settings.numTrials, done: 0, passed: 0 };
    this.cost = plan.spentElsewhere ?? 0;
    for (const outline of file.outlines()) {
      this.cost += totalCost(outline);
      if (isFinal(outline.status)) this.count(outline);
    }
  }

  /** Throws whatever stopped the run early, after saving the episodes under way. */
  async play(): Promise<void> {
    const { settings, dataset } = this.plan;
    const { signal } = this.controls;
    const interrupt = () => this.halt.abort(new Interruption("The run was interrupted."));
    signal?.addEventListener("abort", interrupt);
    if (signal?.aborted) interrupt();
    this.controls.onProgress?.(this.progress);
    const lanes = settings.agent === "human" || settings.user === "human" ? 1 : settings.maxConcurrency;
    await inLanes(this.trees(), Math.min(lanes, this.progress.planned, dataset.world.sessions?.most ?? lanes), (tree) =>
      this.playTree(...tree).catch((error: unknown) => this.halt.abort(error)),
    );
    this.checkpoints.flush();
    signal?.removeEventListener("abort", interrupt);
    this.halt.signal.throwIfAborted();
    const held = this.heldBack && this.costCap();
    if (held)
      throw new Interruption(
        `${held.detail} Give ${this.plan.spentElsewhere === undefined ? "resume" : "the sweep"} a higher one.`,
      );
  }

  /** Trial by trial, so that an unfinished run has seen every task about as often. */
  private *trees(): Generator<[Task, number]> {
    const { dataset, settings } = this.plan;
    const roots = dataset.tasks.filter(({ parent }) => parent === undefined || !this.branches.has(parent));
    for (let trial = 0; trial < settings.numTrials; trial++) {
      for (const task of roots) {
        if (this.halt.signal.aborted) return;
        yield [task, trial];
      }
    }
  }

  private async playTree(task: Task, trial: number, parent?: EpisodeRecord): Promise<void> {
    const id = episodeId(task.id, trial);
    const branches = this.branches.get(task.id) ?? [];
    const status = this.file.statusOf(id);
    if (isFinal(status) && branches.length === 0) return;
    const earlier = status && this.file.record(id);
    const prepared = this.plan.prepared(task);
    const record = isFinal(status) ? earlier : await this.playEpisode(prepared, trial, earlier, parent);
    if (record) for (const branch of branches) await this.playTree(branch, trial, record);
  }

  private async playEpisode(
    prepared: PreparedTask,
    trial: number,
    earlier: EpisodeRecord | undefined,
    parent: EpisodeRecord | undefined,
  ): Promise<EpisodeRecord | undefined> {
    if (this.costCap()) {
      this.heldBack = true;
      return undefined;
    }
    const opening = await openEpisode(this.plan.settings, prepared, trial, parent);
    // An interruption closes the world, and an opening that it broke is not a lost episode.
    if (opening.stop) this.halt.signal.throwIfAborted();
    let counted = earlier ? totalCost(earlier) : 0;
    const charge = (episode: Pick<Outline, "spent" | "judgeUsage">) => {
      this.cost += totalCost(episode) - counted;
      counted = totalCost(episode);
    };
    const record = await this.plan.play(prepared, opening, {
      earlier: this.checkpoints.last(opening.id) ?? earlier,
      signal: this.halt.signal,
      hold: () => this.costCap(),
      onStep: (episode) => {
        charge(episode);
        this.checkpoints.note(episode);
      },
    });
    this.file.save(record);
    this.checkpoints.forget(record.id);
    charge(record);
    this.heldBack ||= record.stop.budget === "maxRunCost";
    this.count(record);
    this.controls.onProgress?.(this.progress);
    this.rejections.note(record, earlier);
    // Participants that never wait would otherwise keep Ctrl-C from being heard.
    await setImmediate();
    return record;
  }

  private costCap(): Stop | undefined {
    const { maxRunCost } = this.plan.settings;
    if (maxRunCost === undefined || this.cost < maxRunCost) return undefined;
    return backstop("maxRunCost", `The run reached its cap of ${maxRunCost} US dollars (--max-run-cost).`);
  }

  private count({ status }: Pick<Outline, "status">): void {
    this.progress.done++;
    if (status === "passed") this.progress.passed++;
  }
}
