import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "../scripts/chromium.js";
import type { Benchmark } from "./figure.js";
import { built, medians, tausim, withServer } from "./process.js";

/** Milliseconds for each step of a reader's visit, from the action until the page has drawn the result. */
async function visit(page: Page, url: string, run: string, trial: number, report: string) {
  const time = async (act: () => Promise<unknown>, selector: string) => {
    const started = performance.now();
    await act();
    await page.evaluate(`new Promise(function look(found) {
      requestAnimationFrame(document.querySelector(${JSON.stringify(selector)}) ? found : () => look(found));
    })`);
    return performance.now() - started;
  };
  const show = (rest: string) => () => page.evaluate(`location.hash = "run=${run}${rest}"`);
  const press = (key: string) => () => page.keyboard.press(key);
  return {
    "List the runs": await time(() => page.goto(url), "tbody a"),
    "Open the run": await time(show(""), ".grid .tile"),
    "Filter the grid": await time(show("&status=failed"), ".grid:not(:has(.passed))"),
    "Open the first episode, which loads the domain": await time(show(`&episode=routine-1-t${trial}`), ".transcript"),
    "Go to the next episode": await time(
      press("j"),
      `main:has(.transcript) .tile:not(.dimmed)[title^="routine-1-t${trial + 1}:"]`,
    ),
    "Save a first label, which checks the file": await time(press("1"), ".label-bar output.good"),
    "Save another": await time(press("2"), ".label-bar output.good"),
    "Open the HTML report": await time(() => page.goto(pathToFileURL(report).href), ".grid .tile"),
  };
}

export const viewer: Benchmark = async ({ fresh }) => {
  if (!CHROMIUM) {
    console.log(`  Skipped. ${NO_CHROMIUM}`);
    return [];
  }
  const [run, report] = [fresh("viewed/run.sqlite"), fresh("report.html")];
  await tausim("run", "--domain", "retail", "--num-tasks", "125", "--num-trials", "80", "--save-to", run);
  await tausim("export", run, "--format", "html", "--out", report);
  const browser = await launchChromium();
  let round = 0;
  // A new server and page each round, so that nothing is cached.
  const times = await medians(5, () =>
    withServer([built("../src/cli/bin.js"), "view", dirname(run), "--port", "0"], async (url) => {
      const page = await browser.newPage();
      return visit(page, url, basename(run), round++, report).finally(() => page.close());
    }),
  ).finally(() => browser.close());
  return [
    ...Object.entries(times).map(([name, value]) => ({ name, value, unit: "ms" })),
    { name: "Size of the HTML report", value: statSync(report).size / 1e6, unit: "MB" },
  ];
};
