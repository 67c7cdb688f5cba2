import type { Failure } from "../grade/verdict.js";
import { type Rate, rateOf } from "../stats/metrics.js";

/** Counts episodes by a label. Custom reasons and rules are users' text, so a plain object will not do. */
export class Tally {
  private readonly counts = new Map<string, number>();

  add(...labels: readonly string[]): void {
    for (const label of new Set(labels)) this.counts.set(label, this.of(label) + 1);
  }

  of(label: string): number {
    return this.counts.get(label) ?? 0;
  }

  /** Most frequent first. */
  all(): Record<string, number> {
    return Object.fromEntries([...this.counts].sort(([, a], [, b]) => b - a));
  }
}

/** A rate over episodes for each label, whose interval takes the task as the sampling unit. */
export class Rates {
  private readonly groups = new Map<string, { count: number; of: number; tasks: Set<string> }>();

  add(label: string, taskId: string, holds: boolean): void {
    const group = this.groups.get(label) ?? { count: 0, of: 0, tasks: new Set() };
    group.count += Number(holds);
    group.of++;
    group.tasks.add(taskId);
    this.groups.set(label, group);
  }

  of(label: string): Rate {
    const group = this.groups.get(label);
    return group ? rateOf(group.count, group.of, group.tasks.size) : rateOf(0, 0);
  }

  all(): Record<string, Rate> {
    return Object.fromEntries([...this.groups.keys()].map((label) => [label, this.of(label)]));
  }
}

/** Counts failures by party, and then by kind. */
export class Failures {
  private readonly byParty = new Map<string, Tally>();

  add(failure: Failure | undefined): void {
    if (!failure) return;
    const kinds = this.byParty.get(failure.party) ?? new Tally();
    kinds.add(failure.kind);
    this.byParty.set(failure.party, kinds);
  }

  all(): Record<string, Record<string, number>> {
    return Object.fromEntries([...this.byParty].map(([party, kinds]) => [party, kinds.all()]));
  }
}
