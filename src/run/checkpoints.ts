import { type Checkpoint, incrementOver } from "../store/progress.js";
import type { RunFile } from "../store/run-file.js";

/** A crash costs an episode at most this many answered model calls, or this much time, whichever is less. */
const MAX_UNSAVED_CALLS = 3;
const MAX_UNSAVED_MS = 200;

function callsOf(checkpoint: Checkpoint | undefined): number {
  if (!checkpoint) return 0;
  const { spent, judgeUsage } = checkpoint;
  return spent.agent.calls + spent.user.calls + (spent.controller?.calls ?? 0) + (judgeUsage?.calls ?? 0);
}

/** Saves the progress of running episodes, many in one commit. An episode that ends quickly is never saved twice. */
export class Checkpoints {
  private readonly unsaved = new Map<string, Checkpoint>();
  private readonly saved = new Map<string, Checkpoint>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: RunFile,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** An episode as of its last checkpoint, which its next one adds to. */
  last(id: string): Checkpoint | undefined {
    const checkpoint = this.file.progress(id);
    if (checkpoint) this.saved.set(id, checkpoint);
    return checkpoint;
  }

  note(checkpoint: Checkpoint): void {
    const { id, stop } = checkpoint;
    this.unsaved.set(id, checkpoint);
    // A conversation is saved before a judge sees it.
    if (stop || callsOf(checkpoint) - callsOf(this.saved.get(id)) > MAX_UNSAVED_CALLS) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), MAX_UNSAVED_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const checkpoints = [...this.unsaved.values()];
    this.unsaved.clear();
    try {
      this.file.saveProgress(checkpoints.map((checkpoint) => incrementOver(this.saved.get(checkpoint.id), checkpoint)));
      for (const checkpoint of checkpoints) this.saved.set(checkpoint.id, checkpoint);
    } catch (error) {
      this.onError(error);
    }
  }

  forget(id: string): void {
    this.unsaved.delete(id);
    this.saved.delete(id);
  }
}
