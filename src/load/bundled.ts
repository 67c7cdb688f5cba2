import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { InputError } from "../base/errors.js";
import type { Domain } from "../env/domain.js";

interface BundledDomain {
  load(): Promise<{ default: Domain }>;
  /** Names that exist only on τ²-bench's data. */
  variants?: readonly string[];
  /** It is another domain's hard dataset. */
  isHard?: true;
}

/** The one place that knows domains by name. */
export const BUNDLED: Readonly<Record<string, BundledDomain>> = {
  airline: { load: () => import("../../domains/airline/index.js") },
  "airline-hard": { load: () => import("../../domains/airline/hard/index.js"), isHard: true },
  retail: { load: () => import("../../domains/retail/index.js") },
  "retail-hard": { load: () => import("../../domains/retail/hard/index.js"), isHard: true },
  telecom: { load: () => import("../../domains/telecom/index.js"), variants: ["telecom-workflow"] },
  "telecom-hard": { load: () => import("../../domains/telecom/hard/index.js"), isHard: true },
};

export const BUNDLED_NAMES = Object.entries(BUNDLED).flatMap(([name, { variants = [] }]) => [name, ...variants]);

/** The name that `--domain` and `--dataset` stand for together. A hard dataset is a domain of its own, as `retail-hard`. */
export function domainOf(domain: string, dataset?: string): string {
  if (dataset === undefined || dataset === "base" || BUNDLED[domain]?.isHard) return domain;
  if (Object.hasOwn(BUNDLED, `${domain}-${dataset}`)) return `${domain}-${dataset}`;
  const fix =
    "Leave it out. Only the bundled domains have a hard dataset, and a generated folder is named by --domain alone.";
  throw new InputError({ field: "dataset", problem: `${domain} has no dataset "${dataset}"`, fix });
}

/** A path inside the installed package, the same from `src/` and from `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("tausim/package.json")), ...parts);
}

/** How to name a folder to `--domain`, where a bundled name would win. */
export function domainArgument(folder: string): string {
  return Object.hasOwn(BUNDLED, folder) ? `./${folder}` : folder;
}
