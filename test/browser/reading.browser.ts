import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { NO_USAGE } from "../../src/base/usage.js";
import type { EpisodeRecord } from "../../src/grade/verdict.js";
import { run } from "../../src/index.js";
import { range } from "../../src/report/format.js";
import { withRunFile } from "../../src/store/run-file.js";
import { summarize } from "../../src/summary/summary.js";
import { AGREES, ASKS, CANCELS, READS, VERIFIES } from "../support/chat-logs.js";
import { cli, startCli } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { dialogue, episode, runOf } from "../support/made-up-run.js";
import { calling, parcelDesk, playing, solving } from "../support/parcel-desk.js";
import { browsing, card, cellsIn, isInSight, pressKeys, startViewer } from "./pages.js";

const open = browsing();

const failure = { party: "agent", kind: "wrong_record", message: 2, detail: "It took the teapot." } as const;

/** Each task's trials as a word, in which `+` passed. Episodes have ids that tell nothing, as imported ones do. */
function trials(byTask: Record<string, string>, cost = 0): EpisodeRecord[] {
  return Object.entries(byTask).flatMap(([taskId, outcomes], nth) =>
    [...outcomes].map((outcome, trial) => {
      const made = episode(`fa${nth}de${trial}`, {
        taskId,
        trial,
        ...(outcome !== "+" && { status: "failed", failure }),
      });
      return { ...made, spent: { ...made.spent, agent: { ...NO_USAGE, calls: 1, cost } } };
    }),
  );
}

function folderOf(runs: Record<string, EpisodeRecord[]>): string {
  const folder = folderWith();
  for (const [name, records] of Object.entries(runs)) copyFileSync(runOf(records), join(folder, `${name}.sqlite`));
  return folder;
}

const threeRuns = () =>
  folderOf({
    fair: trials({ kettle: "++", teapot: "+-", mug: "--" }, 0.02),
    good: trials({ kettle: "++", teapot: "++", mug: "+-" }, 0.07),
    poor: trials({ kettle: "+-", teapot: "--", mug: "--" }, 0.01),
  });

const listed = (page: Page) => page.locator("tbody a").allInnerTexts();
const tasksShown = (page: Page) => page.locator(".grid .id").allInnerTexts();

it("opens a failed episode on its first wrong step, with its arguments and every cause", async () => {
  const saveTo = join(folderWith(), "run.sqlite");
  const actions = ["P1", "P2"].map((id) => ({ tool: "recall", arguments: { id } }));
  const outputs = [{ type: "id" as const, value: "R55" }];
  const task = { id: "both", scenario: "You want two back.", script: { lines: ["Recall them."] }, actions };
  const agent = playing("agent", [...solving(20).slice(0, 20), calling("recall", "P7"), "Is there anything else?"]);
  await run({ domain: { ...parcelDesk, tasks: [{ ...task, outputs }] }, agent, saveTo });
  const page = await open(await startViewer(saveTo));
  await card(page, "Episodes").getByRole("link").first().click();
  const step = page.locator("#message-42");
  await step.getByText("first wrong step: wrong record").waitFor();
  expect(await isInSight(step)).toBe(true);
  expect(await cellsIn(step)).toEqual([
    ["Argument", "Expected", "Actual"],
    ["id", '"P1"', '"P7"'],
  ]);
  const causes = page.getByRole("list", { name: "Causes" }).getByRole("listitem");
  expect(await causes.allInnerTexts()).toEqual([
    expect.stringMatching(/^wrong record .*"P7".*message 42/),
    expect.stringMatching(/^missed write .*"P2"/),
    expect.stringMatching(/^missing output .*R55/),
  ]);
});

it("takes the causes of an episode that an earlier release graded from its checks", async () => {
  const messages = dialogue(...Array.from({ length: 90 }, (_, at) => `Line ${at}.`));
  const check = { kind: "state", name: "final state", passed: false, counts: true, detail: "1 row differs." } as const;
  const path = runOf([episode("old", { messages, status: "failed", checks: [{ ...check, messages: [70] }] })]);
  const page = await open(`${await startViewer(path)}#episode=old`);
  const remark = page.locator("#message-70").getByText("1 row differs.");
  await remark.waitFor();
  expect(await isInSight(remark)).toBe(true);
});

it("gives totals by family and kind of failure, and filters by them and for flaky tasks", async () => {
  const task = (id: string) => ({ family: id === "mug" ? "cups" : "pots" });
  const path = runOf(trials({ kettle: "++", teapot: "+-", mug: "--" }), { task });
  const page = await open(await startViewer(path));
  await card(page, "Families").waitFor();
  expect((await cellsIn(card(page, "Families"))).slice(1)).toEqual([
    ["cups", "1", expect.stringMatching(/^0\.0% 0\.0 to /), "wrong record 2"],
    ["pots", "2", expect.stringMatching(/^75\.0% /), "wrong record 1"],
  ]);
  expect(await cellsIn(card(page, "What went wrong"))).toContainEqual(["wrong record", "agent", "3"]);
  await card(page, "Families").getByRole("link", { name: "pots" }).click();
  await expect.poll(() => tasksShown(page)).toEqual(["kettle", "teapot"]);
  await page.getByRole("link", { name: "Clear filters" }).click();
  await page.getByLabel("Trials", { exact: true }).selectOption("flaky");
  await expect.poll(() => tasksShown(page)).toEqual(["teapot"]);
});

it("sorts the list of runs, with intervals, and Back finds the list and a run as they were left", async () => {
  const folder = threeRuns();
  const page = await open(await startViewer(folder));
  await page.getByRole("button", { name: "pass^1" }).click();
  expect(await listed(page)).toEqual(["good.sqlite", "fair.sqlite", "poor.sqlite"]);
  const { intervals } = await withRunFile(join(folder, "good.sqlite"), "read", summarize);
  expect(await page.locator("tbody tr").first().innerText()).toContain(range(intervals.passHatK[1]!));
  await page.getByRole("button", { name: "pass^1" }).click();
  await page.getByLabel("Find a run").fill("oo");
  await page.getByLabel("Compare good.sqlite").check();

  await page.getByRole("link", { name: "poor.sqlite" }).click();
  await page.getByLabel("Trials", { exact: true }).selectOption("flaky");
  await card(page, "Episodes")
    .getByRole("link", { name: /failed/ })
    .click();
  await page.locator("#message-1 .speaker").click();
  await page.goBack();
  await expect.poll(() => tasksShown(page)).toEqual(["kettle"]);
  expect(await page.locator(".grid [aria-current=true]").getAttribute("title")).toContain("fa0de1");
  await page.goBack();
  await expect.poll(() => listed(page)).toEqual(["poor.sqlite", "good.sqlite"]);
  expect(await page.getByLabel("Compare good.sqlite").isChecked()).toBe(true);
});

it("keeps every letter of a quick search, which matches no hidden id", async () => {
  const page = await open(await startViewer(runOf(trials({ decanter: "+", kettle: "+", mug: "-" }))));
  const search = page.getByLabel("Find episodes");
  await search.focus();
  // The page is drawn again after each letter, as news of a run can make it be, and before the address has caught up.
  await page.evaluate(`(async () => {
    for (const letter of "took the teapot") {
      document.execCommand("insertText", false, letter);
      for (const _ of ["hide", "show"]) {
        dispatchEvent(new KeyboardEvent("keydown", { key: "v" }));
        await new Promise(queueMicrotask);
      }
    }
  })()`);
  expect(await search.inputValue()).toBe("took the teapot");
  expect(await tasksShown(page)).toEqual(["mug"]);
  await search.fill("de");
  await expect.poll(() => tasksShown(page)).toEqual(["decanter"]);
  await search.fill("fa1de0");
  await expect.poll(() => tasksShown(page)).toEqual(["kettle"]);
});

it("keeps the links of a flipped task with a long id in sight, and the episodes that they lead to", async () => {
  const id = `[no_signal]${"airplane_mode_on|".repeat(14)}unseated_card`;
  const folder = folderOf({ a: trials({ [id]: "++", mug: "+-" }), b: trials({ [id]: "--", mug: "+-" }) });
  const page = await open(`${await startViewer(folder)}#a=a.sqlite&b=b.sqlite`);
  const link = page.getByRole("link", { name: "0 of 2" });
  await link.waitFor();
  await page.evaluate("scrollTo(0, document.body.scrollHeight)");
  expect(await isInSight(link)).toBe(true);
  await link.click();
  await expect.poll(() => tasksShown(page)).toEqual([id]);
  expect(await isInSight(page.locator(".grid li"))).toBe(true);
});

it("tells a run whose process was killed from one that goes on", async () => {
  const folder = folderWith();
  const agent = join(folderWith(), "waiting.mjs");
  writeFileSync(agent, "export default { respond: () => new Promise(() => setInterval(() => {}, 1000)) };");
  const flags = ["--domain", "retail", "--num-tasks", "2", "--agent", agent, "--user", "script"];
  const { child } = startCli(["run", ...flags, "--save-to", join(folder, "a.sqlite")]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const url = await startViewer(folder);
  const list = await open(url);
  await list.getByText("running").waitFor();
  const page = await open(`${url}#run=a.sqlite`, list);
  await page.getByRole("progressbar").waitFor();
  child.kill("SIGKILL");
  await page.getByText("The run has stopped with 2 episodes not played").waitFor();
  expect(await page.locator("main").innerHTML()).not.toMatch(/running|to play|<progress/);
  await list.getByText("stopped").waitFor();
});

it("opens imported logs with their findings, and with no task, score or verdict", async () => {
  const [log, folder] = [join(folderWith(), "log.jsonl"), folderWith()];
  const system = { role: "system", content: "Help the shop's customers." };
  const logs = [
    { id: "sound", messages: [system, ASKS, VERIFIES, READS, AGREES, CANCELS].flat() },
    { id: "hasty", messages: [system, ASKS, VERIFIES, READS, CANCELS].flat() },
  ];
  writeFileSync(log, logs.map((one) => JSON.stringify(one)).join("\n"));
  await cli(["import", log, "--domain", "retail", "--save-to", join(folder, "logs.sqlite")]);
  const page = await open(await startViewer(folder));
  const expectNoGrading = async () =>
    expect(await page.locator("main").innerText()).not.toMatch(/unknown|0 of 2|n\/a|incomplete|Trial|failed|Verdict/);
  await page.getByText("2 conversations").waitFor();
  await expectNoGrading();
  await page.getByRole("link", { name: "logs.sqlite" }).click();
  await card(page, "What went wrong").getByRole("link", { name: "confirmation" }).click();
  await expect.poll(() => tasksShown(page)).toEqual(["hasty"]);
  await expectNoGrading();
  await page.getByRole("link", { name: "hasty: broke confirmation" }).click();
  await card(page, "Log").getByText("System prompt").click();
  await page.getByText(system.content).waitFor();
  expect(await page.locator(".chosen").innerText()).toMatch(/cancel_pending_order.*confirmation/s);
  await page.getByRole("region", { name: "Label" }).getByText("Customer error").waitFor();
  expect(await page.getByText(/simulator/i).count()).toBe(0);
  await expectNoGrading();
});

it("sets many runs side by side as tausim table does, with plots against k and cost", async () => {
  const folder = threeRuns();
  const page = await open(await startViewer(folder));
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Table of all" }).click();
  await page.getByLabel("Compare by").selectOption("2");
  await card(page, "pass^2 against cost: shop").waitFor();
  const files = ["fair", "good", "poor"].map((name) => `${name}.sqlite`);
  const { stdout } = await cli(["table", ...files, "--k", "2"], { cwd: folder });
  const printed = stdout.split("\n").map((line) => line.trim().split(/ {2,}/));
  const shown = await cellsIn(page.locator("main"));
  expect(shown.length).toBeGreaterThan(8);
  for (const row of shown) expect(printed).toContainEqual(row);

  const dots = (title: string) => card(page, title).locator(".dot");
  expect(await dots("pass^k against k: shop").count()).toBe(6);
  const priced = dots("pass^2 against cost: shop");
  expect(await priced.locator("title").allTextContents()).toEqual([
    "reference (fair): 33.3% for $0.0200",
    "reference (good): 66.7% for $0.0700",
    "reference (poor): 0.0% for $0.0100",
  ]);
  const [fair, good] = await Promise.all([0, 1].map((nth) => priced.nth(nth).boundingBox()));
  expect([good!.x > fair!.x, good!.y < fair!.y]).toEqual([true, true]);

  await pressKeys(page, "v");
  expect(await page.locator("main").innerText()).not.toMatch(/\d/);
});
