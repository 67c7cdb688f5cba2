import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fingerprint } from "../base/json.js";
import { keptIn } from "../base/once.js";
import type { Dataset } from "../env/dataset.js";
import { toolSpec } from "../env/tool-spec.js";
import { isModuleFile } from "../load/module.js";
import { findDomain } from "../load/source.js";
import type { Settings } from "../settings/schema.js";
import { headerFor } from "../store/header.js";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

/** Line endings differ from one checkout to the next. */
const squashed = (code: string): string => code.replace(/\s+/g, " ");

/** The text of a module, and of the files that it imports by a relative path. */
async function sourcesFrom(entry: string): Promise<string[]> {
  const { createJiti } = await import("jiti");
  const files = new Set([entry]);
  const sources: string[] = [];
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    sources.push(squashed(source));
    for (const [, specifier = ""] of source.matchAll(RELATIVE_IMPORT)) {
      const found = createJiti(file).esmResolve(specifier, { try: true });
      if (found) files.add(fileURLToPath(found));
    }
  }
  return sources;
}

/** A process loads a module once, so it must go on answering for the text that it loaded. */
const loadedSources = new Map<string, Promise<string[]>>();

async function sourceCodeOf(domain: string): Promise<string[]> {
  const { origin } = await findDomain(domain);
  return origin && isModuleFile(origin) ? keptIn(loadedSources, origin, sourcesFrom) : [];
}

/** Whatever must be the same on a worker for its verdicts to be the coordinator's. */
export async function fingerprintsOf(settings: Settings, dataset: Dataset): Promise<Record<string, string>> {
  const { version, fingerprints } = headerFor(settings, dataset);
  const tools = dataset.domain.tools.map((tool) => JSON.stringify([toolSpec(tool), squashed(String(tool.run))]));
  return {
    version,
    domain: fingerprint(dataset.name, ...tools, ...(dataset.installed ? [] : await sourceCodeOf(settings.domain))),
    ...fingerprints,
  };
}
