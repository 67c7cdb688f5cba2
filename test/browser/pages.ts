import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../scripts/chromium.js";
import { startListening } from "../support/cli.js";

export const startViewer = async (...args: string[]): Promise<string> => (await startListening(["view", ...args])).url;

/**
 * Call at the top of a test file. It opens a page in a browser of its own, or as a tab `beside` another. A page fails
 * the test if it throws or breaks its security policy.
 */
export function browsing(): (url: string, beside?: Page) => Promise<Page> {
  let browser: Browser | undefined;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (url, beside) => {
    const context = beside?.context() ?? (await browser!.newContext());
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    onTestFinished(async () => {
      if (!beside) await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export async function pressKeys(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

export const saved = (page: Page) => card(page, "Label").getByText("Saved", { exact: true }).waitFor();

export const cellsIn = async (part: Locator) =>
  (await part.getByRole("row").allInnerTexts()).map((row) => row.trim().split(/\s*\t\s*/));

/** How far the page is scrolled, once that has held for some frames. */
export const scrolled = (page: Page) =>
  page.evaluate<number>(`new Promise((done) => {
    const look = (last, held) => held > 5 ? done(last) : requestAnimationFrame(() => look(scrollY, last === scrollY ? held + 1 : 0));
    look(scrollY, 0);
  })`);

/** Whether all of an element is inside the window. */
export async function isInSight(part: Locator): Promise<boolean> {
  const [{ x, y, width, height }, window] = [(await part.boundingBox())!, part.page().viewportSize()!];
  return x >= 0 && y >= 0 && x + width <= window.width && y + height <= window.height;
}
