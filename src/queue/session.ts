import { setMaxListeners } from "node:events";
import type { Redis } from "ioredis";
import { InputError } from "../base/errors.js";
import { VERSION } from "../base/version.js";
import { parseWith } from "../input/parse.js";
import { datasetFor } from "../run/dataset.js";
import type { Warn } from "../run/plan.js";
import { inThisProcess, type PreparedRun } from "../run/prepare.js";
import { settingsSchema } from "../settings/schema.js";
import type { Stop } from "../sim/episode.js";
import { type Consent, consentTo } from "./consent.js";
import { fingerprintsOf } from "./fingerprints.js";
import { type Brief, KEYS } from "./protocol.js";

function refuseUnlike(theirs: Record<string, string>, ours: Record<string, string>, fix: string): void {
  const problems = Object.keys(ours)
    .filter((name) => theirs[name] !== ours[name])
    .map((name) => `${name} ${ours[name]} here, ${theirs[name]} there`);
  if (problems.length > 0)
    throw new InputError({ problem: `its fingerprints differ from the coordinator's (${problems.join("; ")})`, fix });
}

async function runFor(brief: Brief, consent: Consent, warn: Warn): Promise<PreparedRun> {
  // First, because another version's settings may not be readable.
  refuseUnlike(brief.fingerprints, { version: VERSION }, "Install the same version of tausim on both.");
  const { settings, given } = consentTo(parseWith(settingsSchema, brief.settings, {}), consent);
  const dataset = { ...(await datasetFor(settings, given, brief.tasks)), budgets: brief.budgets };
  const fix = "Give it the same domain and data with --domain and --tau2-data. After a change to the code, restart it.";
  refuseUnlike(brief.fingerprints, await fingerprintsOf(settings, dataset), fix);
  return inThisProcess(settings, dataset, given, { onWarning: warn });
}

/** A worker's view of one coordinator. */
export class Session {
  /** Aborts when the worker should let go of this coordinator's episodes. */
  readonly signal: AbortSignal;
  hold: Stop | undefined;
  private readonly ending = new AbortController();
  private prepared: Promise<PreparedRun> | undefined;

  constructor(
    private readonly id: string,
    private readonly client: Redis,
  ) {
    this.signal = this.ending.signal;
    setMaxListeners(0, this.signal);
  }

  /** Ends the session if its coordinator is gone. */
  async refresh(): Promise<void> {
    const [[, listeners], hold] = await Promise.all([
      this.client.pubsub("NUMSUB", KEYS.presence(this.id)),
      this.client.get(KEYS.hold(this.id)),
    ]);
    this.hold = hold ? JSON.parse(hold) : undefined;
    if (!Number(listeners)) this.end();
  }

  /** Loads the run once for all its episodes. */
  run(consent: Consent, warn: Warn): Promise<PreparedRun> {
    this.prepared ??= this.client.get(KEYS.brief(this.id)).then((brief) => {
      // Redis has restarted, and the coordinator is about to write it again.
      if (!brief) this.end();
      this.signal.throwIfAborted();
      return runFor(JSON.parse(String(brief)), consent, warn);
    });
    return this.prepared;
  }

  end(): void {
    this.ending.abort();
    this.prepared?.then(({ dataset }) => dataset.world.sessions?.close()).catch(() => {});
  }
}
