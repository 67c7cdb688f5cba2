import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Domain } from "../env/domain.js";

interface BundledDomain {
  load(): Promise<{ default: Domain }>;
  /** Names that exist only on τ²-bench's data. */
  variants?: readonly string[];
}

/** The one place that knows domains by name. */
export const BUNDLED: Readonly<Record<string, BundledDomain>> = {
  airline: { load: () => import("../../domains/airline/index.js") },
  retail: { load: () => import("../../domains/retail/index.js") },
  telecom: { load: () => import("../../domains/telecom/index.js"), variants: ["telecom-workflow"] },
};

export const BUNDLED_NAMES = Object.entries(BUNDLED).flatMap(([name, { variants = [] }]) => [name, ...variants]);

/** A path inside the installed package, the same from `src/` and from `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("tausim/package.json")), ...parts);
}

/** How to name a folder to `--domain`, where a bundled name would win. */
export function domainArgument(folder: string): string {
  return Object.hasOwn(BUNDLED, folder) ? `./${folder}` : folder;
}
