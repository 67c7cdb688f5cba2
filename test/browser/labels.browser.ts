import { dirname } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, it } from "vitest";
import { startListening } from "../support/cli.js";
import { dialogue, episodes, labelsIn, runOf } from "../support/made-up-run.js";
import { browsing, card, isInSight, pressKeys, saved, scrolled, startViewer } from "./pages.js";

const open = browsing();

const messages = dialogue(...Array.from({ length: 120 }, (_, at) => `Line ${at}.`));
const failure = { party: "agent", kind: "wrong_record", message: 60, detail: "It took the teapot." } as const;

/** Three long episodes, of which e1 failed. */
const longRun = () =>
  runOf(
    episodes(3, (at) => ({ messages, ...(at === 1 && { status: "failed", failure }) })),
    { task: { questions: [{ question: "Was it polite?" }] } },
  );

const at = (url: string, episode: string) => `${url}#run=run.sqlite&episode=${episode}`;

async function reading(url: string, episode = "e0", beside?: Page): Promise<Page> {
  const page = await open(at(url, episode), beside);
  await card(page, "Judge questions").waitFor();
  return page;
}

async function signAs(page: Page, name: string): Promise<void> {
  await page.getByLabel("Annotator").fill(name);
  await pressKeys(page, "Escape");
}

const severitiesIn = async (path: string) =>
  (await labelsIn(path)).map(({ episode, label }) => `${episode} ${label.simulatorError}`).sort();

describe("two people", () => {
  it("keep their own names and labels in two tabs, through a reload", async () => {
    const path = longRun();
    const url = await startViewer(path);
    const first = await reading(url);
    await signAs(first, "Ada");
    const second = await reading(url, "e0", first);
    await signAs(second, "Ben");
    await first.reload();
    await card(first, "Label").waitFor();
    await pressKeys(first, "1");
    await pressKeys(second, "3");
    await expect
      .poll(() => labelsIn(path))
      .toMatchObject([
        { annotator: "Ada", label: { simulatorError: "none" } },
        { annotator: "Ben", label: { simulatorError: "critical" } },
      ]);
  });

  it("with no name are told apart, in two tabs and in two browsers, and find their labels again", async () => {
    const path = longRun();
    const url = await startViewer(path);
    const first = await reading(url);
    const pages = [first, await reading(url, "e0", first), await reading(url)];
    for (const [nth, page] of pages.entries()) {
      await pressKeys(page, String(nth + 1));
      await saved(page);
    }
    expect(await severitiesIn(path)).toEqual(["e0 critical", "e0 minor", "e0 none"]);
    const later = await reading(await startViewer(path), "e0", first);
    await later.getByRole("button", { name: "none", pressed: true }).waitFor();
  });
});

it("moves the labels that someone made before giving a name to that name, on request", async () => {
  const path = longRun();
  const page = await reading(await startViewer(path));
  await page.keyboard.type("2cj3");
  await signAs(page, "Ada");
  await page.getByRole("button", { name: "Move your 2 unnamed labels" }).click();
  await expect
    .poll(() => labelsIn(path))
    .toEqual([
      { episode: "e0", source: "human", annotator: "Ada", label: { simulatorError: "minor", cause: "agent" } },
      { episode: "e1", source: "human", annotator: "Ada", label: { simulatorError: "critical" } },
    ]);
});

it("does not undo in one tab what the same person set in another", async () => {
  const path = longRun();
  const url = await startViewer(path);
  const stale = await reading(url);
  await signAs(stale, "Ada");
  await stale.route("**/api/labels*", (route) => (route.request().method() === "GET" ? undefined : route.continue()));
  const fresh = await reading(url, "e0", stale);
  await pressKeys(fresh, "2");
  await saved(fresh);
  await pressKeys(stale, "c");
  await expect.poll(() => labelsIn(path)).toMatchObject([{ label: { simulatorError: "minor", cause: "agent" } }]);
});

describe("a label made while the server is down", () => {
  async function labelledOffline() {
    const path = longRun();
    const { url, stop } = await startListening(["view", dirname(path)]);
    const page = await reading(url);
    await stop();
    await pressKeys(page, "2");
    await page.getByText("A label is not saved").waitFor();
    const restart = (folder = dirname(path)) => startListening(["view", folder], { port: new URL(url).port });
    return { path, url, page, restart };
  }

  it("is saved later, after its maker has moved on", async () => {
    const { path, page, restart } = await labelledOffline();
    await pressKeys(page, "j", "3");
    await page.getByRole("link", { name: "Runs" }).click();
    await restart();
    await expect.poll(() => severitiesIn(path)).toEqual(["e0 minor", "e1 critical"]);
    await page.getByText("not saved").waitFor({ state: "detached" });
  });

  it("outlasts its tab", async () => {
    const { path, url, page, restart } = await labelledOffline();
    await page.close();
    await restart();
    await open(url, page);
    await expect.poll(() => severitiesIn(path)).toEqual(["e0 minor"]);
  });

  it("stays out of another run of the same name, and can be discarded", async () => {
    const { page, restart } = await labelledOffline();
    const other = longRun();
    await restart(dirname(other));
    await page.getByText("another of the same name").waitFor();
    page.on("dialog", (dialog) => dialog.accept());
    await page.getByRole("button", { name: "Discard" }).click();
    await page.getByText("not saved").waitFor({ state: "detached" });
    expect(await labelsIn(other)).toEqual([]);
  });
});

describe("Space and the arrow keys", () => {
  const pick = async (page: Page, name: string, value: string) => {
    const list = page.getByRole("combobox", { name });
    await list.focus();
    await list.selectOption(value);
  };
  const clicks: Record<string, (page: Page) => Promise<unknown>> = {
    "a button": (page) => page.getByRole("button", { name: "minor" }).click(),
    "a list": (page) => pick(page, "Cause", "user"),
    "a list that was closed again": async (page) => {
      await pressKeys(page, "c");
      await page.getByRole("combobox", { name: "Cause" }).click();
      await pressKeys(page, "Escape");
    },
    "a judge's question": (page) => pick(page, "Was it polite?", "yes"),
  };

  it.each(Object.entries(clicks))("scroll the page after a click on %s", async (_, click) => {
    const path = longRun();
    const page = await reading(await startViewer(path));
    await click(page);
    await saved(page);
    const before = await labelsIn(path);
    for (const key of ["ArrowDown", "Space"]) {
      const from = await scrolled(page);
      await pressKeys(page, key);
      await expect.poll(() => scrolled(page)).toBeGreaterThan(from);
    }
    await saved(page);
    expect(await labelsIn(path)).toEqual(before);
  });

  it("still work a control that was reached with Tab", async () => {
    const path = longRun();
    const page = await reading(await startViewer(path));
    await page.getByRole("button", { name: "none" }).focus();
    await pressKeys(page, "Tab", "Space");
    await saved(page);
    await pressKeys(page, "Tab", "Tab", "Tab", "ArrowDown", "ArrowDown");
    await expect
      .poll(() => labelsIn(path))
      .toMatchObject([{ label: { simulatorError: "minor", kind: "invented_fact" } }]);
  });
});

it("says that an episode is the last or the first, and clears a label only when asked to", async () => {
  const path = longRun();
  const page = await reading(await startViewer(path), "e2");
  await pressKeys(page, "2", ".", "m", "j", "2", "m");
  await page.getByText("This is the last episode.").waitFor();
  await page.getByRole("button", { name: "minor" }).dblclick();
  await saved(page);
  expect(await labelsIn(path)).toMatchObject([{ episode: "e2", label: { simulatorError: "minor", message: 0 } }]);
  await pressKeys(page, "0", "M", "k", "k", "k");
  await page.getByText("This is the first episode.").waitFor();
  await expect.poll(() => labelsIn(path)).toEqual([]);
});

it("gives each quick key to the episode that it was meant for", async () => {
  const path = longRun();
  const page = await reading(await startViewer(path));
  await page.route("**/api/episode*", () => {});
  await page.keyboard.type("1j2j3");
  await expect.poll(() => severitiesIn(path)).toEqual(["e0 none", "e1 minor", "e2 critical"]);
});

it.each([1280, 390])("stays put while a note or a name is typed, in a window %i wide", async (width) => {
  const path = longRun();
  const page = await reading(await startViewer(path));
  await page.setViewportSize({ width, height: 720 });
  await page.evaluate("scrollTo(0, 900)");
  const place = () => scrolled(page).then(() => page.locator("#message-20").boundingBox());
  const before = await place();
  const note = "It asked twice.\nThen it left.";
  await pressKeys(page, "n");
  await page.keyboard.type(note);
  await saved(page);
  expect(await isInSight(page.getByRole("textbox", { name: "Note" }))).toBe(true);
  await pressKeys(page, "Tab");
  await page.keyboard.type("Ada");
  expect((await place())?.y).toBeCloseTo(before!.y, -1);
  expect(await labelsIn(path)).toMatchObject([{ label: { note } }]);
});

describe("labelling blind", () => {
  const verdicts = /(tile|badge) (passed|failed)|teapot|wrong.record|pass\^|\d%/;
  const shown = (page: Page) => page.locator("main").innerHTML();

  it("lasts when the server starts again on another port", async () => {
    const folder = dirname(longRun());
    const page = await reading(await startViewer(folder), "e1");
    expect(await shown(page)).toMatch(verdicts);
    await page.getByLabel("Hide verdicts").click();
    await pressKeys(page, "Space");
    const url = await startViewer(folder);
    const later = await reading(url, "e1", page);
    expect(await shown(later)).not.toMatch(verdicts);
    expect(await scrolled(later)).toBe(0);
    await later.getByRole("link", { name: "run.sqlite" }).click();
    await card(later, "Episodes").waitFor();
    expect(await shown(later)).not.toMatch(verdicts);
    await later.getByRole("link", { name: "Runs" }).click();
    await later.getByLabel("Compare run.sqlite").waitFor();
    expect(await shown(later)).not.toMatch(verdicts);
  });

  it("lets neither a search nor a filter in the address give a verdict away", async () => {
    const url = await startViewer(longRun());
    const page = await open(`${url}#status=failed`);
    const search = page.getByLabel("Find episodes");
    await search.fill("teapot");
    await page.getByText("1 episode of 1 task").waitFor();
    await pressKeys(page, "Escape", "v");
    await page.getByText("No episode matches").waitFor();
    await search.fill("");
    await page.getByText("3 episodes of 3 tasks").waitFor();
  });
});
