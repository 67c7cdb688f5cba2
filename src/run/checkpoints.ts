import type { Episode } from "../sim/episode.js";
import type { RunFile } from "./file/run-file.js";

/** A crash costs an episode at most this many model calls, or this much time, whichever is less. */
const MAX_UNSAVED_CALLS = 3;
const MAX_UNSAVED_MS = 200;

const callsOf = ({ spent }: Episode): number => spent.agent.calls + spent.user.calls;

/** Saves the progress of running episodes, many in one commit. An episode that ends quickly is never saved twice. */
export class Checkpoints {
  private readonly unsaved = new Map<string, Episode>();
  private readonly saved = new Map<string, { messages: number; calls: number }>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: RunFile,
    private readonly onError: (error: unknown) => void,
  ) {}

  note(episode: Episode): void {
    this.unsaved.set(episode.id, episode);
    if (callsOf(episode) - (this.saved.get(episode.id)?.calls ?? 0) > MAX_UNSAVED_CALLS) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), MAX_UNSAVED_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const episodes = [...this.unsaved.values()];
    this.unsaved.clear();
    try {
      this.file.saveProgress(episodes.map((episode) => ({ episode, from: this.saved.get(episode.id)?.messages ?? 0 })));
      for (const episode of episodes)
        this.saved.set(episode.id, { messages: episode.messages.length, calls: callsOf(episode) });
    } catch (error) {
      this.onError(error);
    }
  }

  forget(id: string): void {
    this.unsaved.delete(id);
    this.saved.delete(id);
  }
}
