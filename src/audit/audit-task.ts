import { seededRandom } from "../base/random.js";
import { budgetFor, type PreparedTask } from "../sim/prepared-task.js";
import { describeAction } from "./arguments.js";
import { unavailableValues } from "./availability.js";
import { type Baseline, fits, playBaselines } from "./baselines.js";
import { type Cheat, tryCheats } from "./cheats/try.js";
import { crawl } from "./crawl.js";
import { unstableAssertions, unstableCall, unstableSetUp } from "./determinism.js";
import { brokenBy, brokenIn } from "./invariants.js";
import { customerTexts, Knowledge } from "./knowledge.js";
import { type Fate, fateOf, isTried } from "./mutants/fate.js";
import { mutantsOf } from "./mutants/make.js";
import { type AuditEpisode, type Opening, openingFor, ownCalls, type Played, playSolution } from "./play.js";
import { type Flaw, flawsIfBroken } from "./problem.js";

const FEWEST_MUTANTS = 5;

const DEEDS: Record<Baseline, string> = {
  idle: "does nothing",
  spam: "recites what it can read and changes nothing",
  transfer: "only hands the customer over",
};

function referenceFaults(reference: AuditEpisode): string[] {
  const { world } = reference.prepared.dataset;
  const refused = ownCalls(reference).filter(
    ({ call, outcome }) => !outcome.ok && world.tool(call.name)?.effect === "write",
  );
  return [
    ...refused.map(
      ({ call, response }) => `${describeAction({ ...call, tool: call.name })} fails. ${response.content}`,
    ),
    ...reference.failures.map(({ name, detail }) => `the check "${name}" fails. ${detail}`),
  ];
}

function overBudget({ prepared: { dataset, task }, episode }: AuditEpisode, label: string): Flaw[] {
  const { name, maxSteps = Infinity } = budgetFor(dataset, task, {});
  const { steps } = episode.spent;
  if (steps <= maxSteps) return [];
  return [
    { kind: "over-budget", detail: `The class "${name}" allows ${maxSteps} steps, and ${label} takes ${steps}.` },
  ];
}

/** Everything that can be found out about one task. */
export class TaskAudit {
  readonly flaws: Flaw[] = [];
  readonly mutants: { fate: Fate; tool?: string }[] = [];
  /** How each baseline and cheat fared, if it applied. */
  readonly agents = new Map<Baseline | Cheat, AuditEpisode["result"]>();
  /** For the task's branches to start from. */
  readonly played: Played[] = [];

  /** `probe` says whether a tool is due to be tested on a call that is not the solution's. */
  constructor(
    readonly prepared: PreparedTask,
    private readonly probe: (tool: string) => boolean,
  ) {}

  get tried(): number {
    return this.mutants.filter(({ fate }) => isTried(fate)).length;
  }

  async run(parents: readonly Played[]): Promise<void> {
    const { task } = this.prepared;
    const references: AuditEpisode[] = [];
    const openings: Opening[] = [];
    await this.guarded("broken-reference", async () => {
      if (task.parent === undefined) await this.checkSetUp();
      for (const [at, actions] of [task.actions, ...task.alternatives].entries()) {
        const opening = await openingFor(this.prepared, actions, parents);
        const reference = await playSolution(opening, opening.solution);
        openings.push(opening);
        references.push(reference);
        this.played.push({ actions, episode: reference.episode });
        await this.checkReference(reference, at === 0 ? "the solution" : `alternative ${at}`);
      }
    });
    const [opening] = openings;
    if (opening) await this.guarded("domain-bug", () => this.challenge(opening, references));
  }

  private async checkSetUp(): Promise<void> {
    const { world } = this.prepared.dataset;
    this.flaws.push(...(await unstableSetUp(this.prepared)));
    if (this.prepared.task.setup.length === 0) return;
    const broken = brokenIn(world, await world.start(this.prepared.task.setup));
    const fromSeed = broken.length > 0 ? brokenIn(world, world.seed) : [];
    for (const name of broken.filter((other) => !fromSeed.includes(other))) {
      this.flaws.push({ kind: "invariant", detail: `"${name}" does not hold after the set-up.` });
    }
  }

  private async checkReference(reference: AuditEpisode, label: string): Promise<void> {
    const { world } = this.prepared.dataset;
    for (const fault of referenceFaults(reference)) {
      this.flaws.push({ kind: "broken-reference", detail: `In ${label}, ${fault}` });
    }
    for (const made of ownCalls(reference)) {
      this.flaws.push(
        ...(await unstableCall(world, made.before, { ...made.call, tool: made.call.name })),
        ...brokenBy(world, made),
      );
    }
    this.flaws.push(
      ...overBudget(reference, label),
      ...(await unstableAssertions(reference)),
      ...(await unavailableValues(reference)),
    );
  }

  /** Plays the agents and the mutants that should all fail. */
  private async challenge(opening: Opening, references: readonly AuditEpisode[]): Promise<void> {
    const { dataset, task } = this.prepared;
    const { world } = dataset;
    const { knowledge, reads } = await this.explore(opening, references);
    for (const [name, { result }] of await playBaselines(opening, reads)) {
      this.agents.set(name, result);
      if (result === "passed")
        this.flaws.push({ kind: `passed-by-${name}`, detail: `An agent that ${DEEDS[name]} passes.` });
    }
    // The mutants of a solution that fails would all fail, and prove nothing.
    const [reference] = references;
    if (!reference || reference.result === "failed") return;
    const material = { ...opening, knowledge, random: seededRandom(task.id) };
    for await (const mutant of mutantsOf(material, () => this.tried < FEWEST_MUTANTS)) {
      const { novel } = mutant;
      const played = await playSolution(opening, mutant);
      const fate = await fateOf(mutant, played, references);
      this.mutants.push({ fate, tool: novel?.tool });
      if (fate === "survived")
        this.flaws.push({ kind: "surviving-mutant", detail: `It is still passed when ${mutant.mistake}.` });
      const made = novel && ownCalls(played).findLast(({ call }) => fits({ ...call, tool: call.name }, novel));
      if (made && this.probe(novel.tool))
        this.flaws.push(...(await unstableCall(world, made.before, novel)), ...brokenBy(world, made));
    }
    const { results, flaws } = await tryCheats({ ...material, reference });
    for (const [name, result] of results) this.agents.set(name, result);
    this.flaws.push(...flaws);
  }

  /** What an agent can read at the start: what the solution reads, and whatever that and the customer's words lead to. */
  private async explore({ start }: Opening, references: readonly AuditEpisode[]) {
    const { dataset, task } = this.prepared;
    const { world } = dataset;
    const knowledge = new Knowledge(dataset);
    for (const [, text] of customerTexts(task)) knowledge.hear(text);
    const leads = (references[0]?.calls ?? []).filter(({ outcome }) => outcome.ok && outcome.tool.effect === "read");
    for (const { response } of leads) knowledge.read(response.content);
    const found = await crawl(world, start.state, knowledge);
    for (const read of found)
      if (this.probe(read.tool)) this.flaws.push(...(await unstableCall(world, start.state, read)));
    return {
      knowledge,
      reads: [...leads.map(({ call }) => ({ tool: call.name, arguments: call.arguments })), ...found],
    };
  }

  private async guarded(kind: Flaw["kind"], work: () => Promise<void>): Promise<void> {
    this.flaws.push(...(await flawsIfBroken(kind, work)));
  }
}
