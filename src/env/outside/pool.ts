import { leftOpen } from "../../base/cleanup.js";
import type { SnapshotRules } from "../backend.js";
import { DomainBug, type Sessions, type State } from "../world.js";
import type { Host } from "./host.js";
import { type OutsideState, Session } from "./session.js";

/** Idle sessions that no episode holds, kept for solutions and for grading. */
const SPARE = 4;

/** Keeps a session at the state that it was left in, and builds one by replay for a state that has none. */
export class Pool implements Sessions {
  readonly most: number;
  /** The longest unused first. */
  private readonly idle = new Map<Session, OutsideState>();
  private readonly busy = new Set<Session>();
  private readonly holders = new Set<() => State>();
  private turn: Promise<unknown> = Promise.resolve();
  private closings = 0;

  constructor(
    private readonly host: Host,
    private readonly rules: SnapshotRules,
  ) {
    this.most = host.isolated ? Infinity : 1;
    leftOpen.add(this);
  }

  hold(current: () => State): () => void {
    this.holders.add(current);
    return () => this.holders.delete(current);
  }

  /** Lends a session at `state` to `work`, whose result says which state it is at afterwards. */
  use<T extends { state: OutsideState }>(state: OutsideState, work: (session: Session) => Promise<T>): Promise<T> {
    const { closings } = this;
    const lend = () => this.lend(state, work, closings);
    if (this.host.isolated) return lend();
    const done = this.turn.then(lend);
    this.turn = done.catch(() => {});
    return done;
  }

  async close(): Promise<void> {
    this.closings++;
    leftOpen.delete(this);
    await this.discard([...this.idle.keys(), ...this.busy]);
    await this.host.close();
  }

  private async lend<T extends { state: OutsideState }>(
    state: OutsideState,
    work: (session: Session) => Promise<T>,
    closings: number,
  ): Promise<T> {
    const refuseIfClosed = () => {
      if (closings !== this.closings) throw new DomainBug("the backend", "it was closed during a call");
    };
    refuseIfClosed();
    leftOpen.add(this);
    const session = [...this.idle].find(([, at]) => at === state)?.[0] ?? (await this.open(state));
    this.idle.delete(session);
    this.busy.add(session);
    try {
      refuseIfClosed();
      const result = await work(session);
      if (this.busy.delete(session)) this.idle.set(session, result.state);
      return result;
    } catch (error) {
      await this.discard([session]);
      // An episode that was given up on may have started a process after the world was closed.
      if (!leftOpen.has(this)) await this.host.close();
      throw error;
    }
  }

  private async open(state: OutsideState): Promise<Session> {
    const held = new Set(this.host.isolated ? [...this.holders].map((current) => current()) : []);
    const spare = [...this.idle].filter(([, at]) => !held.has(at)).map(([session]) => session);
    const kept = this.host.isolated ? (this.host.spare ?? SPARE) : 0;
    await this.discard(spare.slice(0, Math.max(0, spare.length - kept)));
    return Session.at(state, this.host, this.rules);
  }

  private async discard(sessions: readonly Session[]): Promise<void> {
    const known = sessions.filter((session) => this.idle.delete(session) || this.busy.delete(session));
    await Promise.all(known.map(({ hosted }) => hosted.close()));
  }
}
