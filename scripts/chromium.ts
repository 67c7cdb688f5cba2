import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));

/** The browser of the tests and the benchmark. */
export const CHROMIUM = process.env.TAUSIM_TEST_CHROMIUM || onPath.find((path) => existsSync(path));
export const NO_CHROMIUM = "Chromium is not on PATH. Install it, or set TAUSIM_TEST_CHROMIUM to its path.";

export function launchChromium(): Promise<Browser> {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath: CHROMIUM, args: OFFLINE });
}
