import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { beforeAll, expect, it } from "vitest";
import { saveLabels } from "../../src/annotate/labels.js";
import { type Participant, run } from "../../src/index.js";
import { withRunFile } from "../../src/store/run-file.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { labelsIn } from "../support/made-up-run.js";
import { calling, parcelDesk, playing, solving } from "../support/parcel-desk.js";
import { browsing, card, cellsIn, pressKeys, saved, startViewer } from "./pages.js";

const open = browsing();
const inResults = scratch();
const [sound, faulty] = [inResults("sound.sqlite"), inResults("faulty.sqlite")];

beforeAll(async () => {
  const tasks = { domain: "retail", taskIds: ["routine-1", "switch-order-1"], numTrials: 2 };
  await run({ ...tasks, saveTo: sound });
  await run({ ...tasks, plant: "stale-account", saveTo: faulty });
  writeFileSync(inResults("damaged.sqlite"), "Not a database, whatever its name says.");
});

const cellsOf = (page: Page, region: string) => cellsIn(card(page, region));

/** A run of the parcel desk, with three trials of its task and a question for the judge. */
async function parcelRun(agent: Participant = playing("agent", solving())): Promise<string> {
  const saveTo = join(folderWith(), "parcels.sqlite");
  const questions = [{ question: "Was the agent polite?" }];
  const task = { id: "recall", scenario: "You want P1 back.", script: { lines: ["Recall P1."] }, questions };
  await run({ domain: { ...parcelDesk, tasks: [task] }, agent, numTrials: 3, saveTo }, { onWarning: () => {} });
  return saveTo;
}

it("opens a run, finds a failure, reads its diff, and labels it for annotate report", async () => {
  const page = await open(await startViewer(inResults("")));
  await card(page, "Files that cannot be read").getByText("is not a run file").waitFor();
  await page.getByRole("link", { name: "faulty.sqlite" }).click();
  await page.getByLabel("Status").selectOption("failed");
  await page.getByText("2 episodes of 1 task").waitFor();
  await card(page, "Episodes")
    .getByRole("link", { name: /failed/ })
    .first()
    .click();

  await card(page, "Verdict").waitFor();
  expect(await cellsOf(page, "Verdict")).toEqual(
    expect.arrayContaining([
      [expect.stringMatching(/^orders #W/), "Expected", "Actual"],
      ["status", '"cancelled"', '"pending"'],
    ]),
  );
  expect(await cellsOf(page, "Conversation")).toContainEqual(["status", '"pending"', '"cancelled"']);

  await page.getByLabel("Annotator").fill("tester");
  await pressKeys(page, "Escape", "3", "e", "e", "c", "s");
  await page.locator("#message-0 .speaker").click();
  await pressKeys(page, ".", "m", "n");
  await page.keyboard.type("1 or 2, see j");
  await saved(page);
  const label = { simulatorError: "critical", kind: "invented_fact", cause: "agent", ending: "goal_met" };
  expect(await labelsIn(faulty)).toEqual([
    {
      episode: "switch-order-1-t0",
      source: "human",
      annotator: "tester",
      label: { ...label, message: 1, note: "1 or 2, see j" },
    },
  ]);

  await pressKeys(page, "Escape", "j");
  await page.getByText("Trial 1").waitFor();
  await pressKeys(page, "1");
  await saved(page);
  expect(await cliJson(["annotate", "report", faulty])).toMatchObject({ read: 2, errors: 1, critical: 1 });

  // The address alone brings the episode back, with its label.
  await page.reload();
  await page.getByRole("button", { name: "none", pressed: true }).waitFor();
});

it("compares two runs, and leads to the task that flipped", async () => {
  const page = await open(await startViewer(inResults("")));
  await page.getByLabel("Compare sound.sqlite").check();
  await page.getByLabel("Compare faulty.sqlite").check();
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await page.getByText("B's pass^1 is 50.0 points below A's").waitFor();
  await page.getByText(/These runs are too small to detect|Runs like these detect a true difference/).waitFor();
  expect(await cellsOf(page, "Worse in B")).toContainEqual(["switch-order-1", "2 of 2", "0 of 2"]);
  await page.getByRole("link", { name: "0 of 2" }).click();
  await page.getByText("2 episodes of 1 task").waitFor();
});

it("shows a finding at its message", async () => {
  const saveTo = join(folderWith(), "run.sqlite");
  await run({ domain: "retail", taskIds: ["routine-1"], plant: "identity", saveTo });
  const [finding] = await withRunFile(saveTo, "read", (file) => file.find("routine-1").findings);
  const page = await open(`${await startViewer(saveTo)}#episode=routine-1-t0`);
  expect(await page.locator(`#message-${finding!.message}`).innerText()).toContain(finding!.detail);
});

it("shows markup in a transcript as text, in the viewer and in a one-file report", async () => {
  const markup = '</script><!--<script>document.title = "ran"</script><img src="x" onerror="document.title = 1">';
  const path = await parcelRun(playing("agent", [calling("track", markup), markup]));
  const report = `${path}.html`;
  expect(await cli(["export", path, "--format", "html", "--out", report])).toMatchObject({ status: 0 });
  for (const url of [await startViewer(path), pathToFileURL(report).href]) {
    const page = await open(url);
    await card(page, "Episodes").getByRole("link").first().click();
    const conversation = card(page, "Conversation");
    await conversation.getByText(markup, { exact: true }).first().waitFor();
    expect(await conversation.innerText()).toContain(`No parcel ${markup}`);
    expect(await page.locator("main img, main script").count()).toBe(0);
    expect(await page.title()).toBe("recall-t0 · tausim");
  }
});

it("writes a report that shows diffs with no request and no label bar", async () => {
  const out = join(folderWith(), "report.html");
  await cli(["export", faulty, "--format", "html", "--out", out]);
  const page = await open("about:blank");
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(`${pathToFileURL(out)}#episode=switch-order-1-t1`);
  await card(page, "Verdict").waitFor();
  expect(await cellsOf(page, "Conversation")).toContainEqual(["status", '"pending"', '"cancelled"']);
  expect(await card(page, "Label").count()).toBe(0);
  expect(requested).toHaveLength(1);
});

it("follows a run from before it starts to its end", async () => {
  const folder = folderWith();
  const page = await open(await startViewer(folder));
  await page.getByText("No runs yet").waitFor();

  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const solver = playing("agent", solving());
  let begun = 0;
  const agent: Participant = {
    async respond(view) {
      if (view.messages.length === 2 && ++begun === 2) await released;
      return solver.respond(view);
    },
  };
  const running = run({ domain: parcelDesk, agent, numTrials: 3, maxConcurrency: 1, saveTo: join(folder, "a.sqlite") });
  await page.getByRole("link", { name: "a.sqlite" }).click();
  await card(page, "Episodes").getByText("2 to play").waitFor();
  expect(await page.getByText("The run is incomplete").count()).toBe(1);
  release();
  await running;
  await page.getByText("3 episodes of 1 task").waitFor();
  expect(await page.getByText("The run is incomplete").count()).toBe(0);
});

it("hides verdicts and other labels on request, and takes answers to judge questions", async () => {
  const path = await parcelRun();
  const flag = {
    episode: "recall-t1",
    source: "rule",
    annotator: "rules",
    label: { simulatorError: "minor" },
  } as const;
  await withRunFile(path, "label", (file) => saveLabels(file, [flag]));
  const page = await open(await startViewer(path));
  await page.getByLabel("Flagged").selectOption("by_rule");
  await page.getByText("1 episode of 1 task").waitFor();
  await page.getByRole("link", { name: /^recall-t1/ }).click();
  await card(page, "Other labels").getByText("simulator error: minor").waitFor();
  const verdicts = /(tile|badge) (passed|failed|ungraded)|Verdict|simulator error: /;
  expect(await page.locator("main").innerHTML()).toMatch(verdicts);

  await card(page, "Judge questions").waitFor();
  await pressKeys(page, "v", "4", "4");
  await saved(page);
  expect(await page.locator("main").innerHTML()).not.toMatch(verdicts);
  const answers = [{ question: "Was the agent polite?", answer: "no" }];
  expect(await labelsIn(path)).toEqual([
    { ...flag, source: "human", annotator: expect.stringMatching(/^unnamed-/), label: { answers } },
    flag,
  ]);
  await pressKeys(page, "4");
  await expect.poll(() => labelsIn(path)).toEqual([flag]);
});

it("keeps a label that could not be saved, and shows a later change made elsewhere", async () => {
  const path = await parcelRun();
  const page = await open(`${await startViewer(path)}#episode=recall-t0`);
  await card(page, "Label").waitFor();
  renameSync(path, `${path}.away`);
  await pressKeys(page, "2");
  await page.getByText("A label is not saved").waitFor();
  renameSync(`${path}.away`, path);
  await page.getByRole("button", { name: "Try again" }).click();
  await saved(page);
  const [entry] = await labelsIn(path);
  expect(entry?.label).toEqual({ simulatorError: "minor" });

  await withRunFile(path, "label", (file) => saveLabels(file, [{ ...entry!, label: { simulatorError: "critical" } }]));
  await page.getByRole("button", { name: "critical", pressed: true }).waitFor();
});
