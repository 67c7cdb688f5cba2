import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createEnvironment, type Domain, type EnvironmentOptions, type TaskInput } from "tausim";
import { expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../../test/support/folders.js";
import { calling, customer } from "../../test/support/served-shop.js";
import { shop } from "../../test/support/shop.js";
import { SqliteWorld } from "../env/sqlite/world.js";
import { loadDataset } from "../load/dataset.js";
import { findDomain } from "../load/source.js";
import { datasetOfRun } from "../run/dataset.js";
import { withRunFile } from "../store/run-file.js";
import { BLOCK_SIZE, drawBlock } from "./fresh-tasks.js";

/** Each task cancels an order of its own, which its ticket names beside its split, its level and its parts. */
const generate: Domain["generate"] = ({ random, count, difficulty = 1 }) => {
  const ids = Array.from({ length: count }, () => `O${random.int(0, 1e9)}`);
  const tasks = ids.map((id, at): TaskInput => {
    const [split, parts] = [at % 4 ? "train" : "test", at % 7 ? ["x", "z"] : ["y", "x"]];
    return {
      id: `t${at}`,
      ticket: `<${id} ${split} ${difficulty} ${parts.join("")}>`,
      splits: ["base", split, `level-${difficulty}`],
      metadata: { parts },
      actions: [{ tool: "cancel", arguments: { id } }],
    };
  });
  return { seed: { orders: ids.map((id) => ({ id, status: "open" })), lamp: [{ id: 1, lit: false }] }, tasks };
};

async function open(options: Partial<EnvironmentOptions> = {}) {
  const domain = shop({ splits: ["base", "test"], metadata: { parts: ["x", "y"] } }, { generate });
  const environment = await createEnvironment({ domain, mode: "solo", saveTo: false, ...options }, { onWarning() {} });
  onTestFinished(() => environment.close());
  async function ticket(seed: number, difficulty?: number) {
    const episode = await environment.reset({ fresh: true, seed, difficulty });
    await episode.close();
    return /<(O\d+ .*?)>/.exec(JSON.stringify(episode.state.observation))![1]!;
  }
  return { environment, ticket };
}

it("gives new tasks that are unlike the test split, and the same ones in any order", async () => {
  const [one, other] = [await open(), await open()];
  const seeds = Array.from({ length: 3 * BLOCK_SIZE }, (_, seed) => seed);
  const tickets = await Promise.all(seeds.map((seed) => one.ticket(seed)));
  expect(new Set(tickets).size).toBe(seeds.length);
  expect(tickets.filter((ticket) => !ticket.endsWith(" train 1 xz"))).toEqual([]);
  expect([await other.ticket(150), await other.ticket(3)]).toEqual([tickets[150], tickets[3]]);
  expect(await other.ticket(3, 4)).toMatch(/ train 4 xz$/);
});

it("frees the databases that nobody plays, and limits those that somebody does", async () => {
  const closed = vi.spyOn(SqliteWorld.prototype, "close");
  onTestFinished(() => closed.mockRestore());
  const { environment, ticket } = await open();
  const [first = ""] = (await ticket(0)).split(" ");
  const held = await environment.reset({ fresh: true, taskIndex: 0 });
  for (let block = 1; block <= 10; block++) await ticket(block * BLOCK_SIZE);
  expect(closed).toHaveBeenCalledTimes(4);
  await held.step(calling("cancel", { id: first }));
  expect(await held.step(calling("done"))).toMatchObject({ reward: 1, taskIndex: 0 });

  for (let block = 0; block < 32; block++) await environment.reset({ fresh: true, seed: block * BLOCK_SIZE });
  await expect(environment.reset({ fresh: true, seed: 1e6 })).rejects.toThrow("count seeds up");
});

it("explains what it cannot give", async () => {
  const { environment } = await open();
  await expect(environment.reset({ difficulty: 2 })).rejects.toThrow("Add `fresh`");
  await expect(environment.reset({ fresh: true, taskId: "t" })).rejects.toThrow("by its position");
  await expect(environment.reset({ fresh: true, seed: -1 })).rejects.toThrow("0 or more");
  const fresh = async (domain: Domain) => (await open({ domain })).environment.reset({ fresh: true });
  await expect(fresh(shop())).rejects.toThrow("shop has no generator");
  const few = shop({}, { generate: (options) => generate({ ...options, count: 8 }) });
  await expect(fresh(few)).rejects.toThrow("its generator made 6");
});

it("saves a fresh episode beside the dataset that it was played on", async () => {
  const folder = folderWith();
  const options = { domain: "telecom", mode: "dialogue", user: customer, saveTo: join(folder, "run.sqlite") } as const;
  const { environment } = await open(options);
  const { id } = await (await environment.reset({ fresh: true, seed: 70 })).step("Done.");
  await environment.close();
  expect(readdirSync(join(folder, "run.fresh"))).toEqual(["1-from-64"]);
  await withRunFile(join(folder, "run.fresh/1-from-64/run.sqlite"), "read", async (file) => {
    // It refuses data that differs from the run's.
    const { tasks } = await datasetOfRun(file, file.header().settings);
    expect(tasks.map((task) => task.id)).toContain(file.record(id)?.taskId);
  });
  await expect(open(options)).rejects.toThrow("run.fresh: already exists");
});

it("keeps a hard dataset's fresh tasks clear of its test split's combinations", async () => {
  const { tasks: known } = await loadDataset({ domain: "telecom-hard" });
  const partsOf = ({ metadata }: (typeof known)[number]) => [metadata?.parts].flat().sort().join();
  const heldOut = known.filter(({ splits }) => splits.includes("test")).map(partsOf);
  const { dataset, tasks } = await drawBlock(
    { source: await findDomain("telecom-hard"), known, canPlay: () => true },
    0,
    1,
  );
  const clashing = (some: typeof known) =>
    some.filter((task) => task.splits.includes("train") && heldOut.includes(partsOf(task)));
  expect(clashing(dataset.tasks)).not.toEqual([]);
  expect(clashing(tasks)).toEqual([]);
  expect(new Set(tasks.map(({ splits }) => splits.join()))).toEqual(new Set(["base,train,level-1"]));
}, 60_000);
