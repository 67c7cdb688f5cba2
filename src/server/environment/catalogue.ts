import { format, parse } from "node:path";
import { InputError } from "../../base/errors.js";
import { BUNDLED } from "../../load/bundled.js";
import type { Warn } from "../../run/plan.js";
import type { Options } from "../../settings/options.js";
import { type Destination, destinationFor, pathFor, refuseUnusablePath } from "../../train/collection.js";
import { type EnvironmentOptions, openEnvironment, type ServedEnvironment } from "../../train/environment.js";

export interface CatalogueOptions
  extends Omit<Options, "saveTo">,
    Pick<EnvironmentOptions, "seat" | "reward" | "saveTo"> {
  /** The default is every bundled domain that the other options fit. */
  domains?: readonly EnvironmentOptions["domain"][];
}

function beside(path: string, dataset: string): string {
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}.${dataset.replace(/[^\w-]+/g, "-")}`, ext });
}

/** A run file holds one dataset. The first to finish an episode gets `saveTo`, and the others get files beside it. */
function sharedDestination(saveTo: CatalogueOptions["saveTo"], warn: Warn): Destination | undefined {
  const destination = destinationFor(saveTo);
  if (!destination) return undefined;
  let first: string | undefined;
  return (dataset, kind) => {
    first ??= dataset;
    const path = saveTo && dataset !== first ? pathFor(beside(saveTo, dataset), kind) : destination(dataset, kind);
    warn(`Saving the finished ${kind === "fresh" ? "fresh " : ""}episodes of ${dataset} to ${path}`);
    return path;
  };
}

/** Loads all that a reset can choose from, by name. */
export async function openCatalogue(options: CatalogueOptions, warn: Warn): Promise<Map<string, ServedEnvironment>> {
  const { domains, saveTo, ...shared } = options;
  const destination = sharedDestination(saveTo, warn);
  const environments = new Map<string, ServedEnvironment>();
  const refusals: InputError[] = [];
  for (const domain of new Set(domains ?? Object.keys(BUNDLED).filter((name) => !BUNDLED[name]?.isHard))) {
    try {
      const environment = await openEnvironment({ ...shared, domain }, destination, { onWarning: warn });
      if (environments.has(environment.domain)) {
        const problem = `two of the domains are called ${environment.domain}`;
        throw new InputError({ field: "domain", problem, fix: "Serve each on a port of its own." });
      }
      environments.set(environment.domain, environment);
    } catch (error) {
      if (domains || !(error instanceof InputError)) throw error;
      refusals.push(error);
      warn(`${domain} is not served: ${error.problems[0]?.problem}.`);
    }
  }
  if (environments.size === 0) throw refusals[0];
  if (saveTo && environments.size > 1) for (const name of environments.keys()) refuseUnusablePath(beside(saveTo, name));
  return environments;
}
