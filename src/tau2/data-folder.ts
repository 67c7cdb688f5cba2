import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.js";
import { suggest } from "../base/suggest.js";

const FIX = "Give --tau2-data a checkout of τ²-bench, or its data/ folder.";

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The folder `tau2/` of a checkout or of its `data/`. */
export function tau2Root(dir: string): string {
  if (!isFolder(dir)) {
    throw new InputError({ file: dir, problem: existsSync(dir) ? "not a folder" : "no such folder", fix: FIX });
  }
  const root = [join(dir, "data", "tau2"), join(dir, "tau2")].find((path) => isFolder(join(path, "domains")));
  if (!root) {
    const problem = "not τ²-bench's data: it has neither data/tau2/domains/ nor tau2/domains/";
    throw new InputError({ file: dir, problem, fix: FIX });
  }
  return root;
}

/** Where a copy of τ²-bench keeps a domain's files and the simulator's guidelines. */
export function locateTau2Data(dir: string, domain: string): { domain: string; simulator: string } {
  const root = tau2Root(dir);
  const domains = join(root, "domains");
  if (!isFolder(join(domains, domain))) {
    const fix = suggest(domain, readdirSync(domains));
    throw new InputError({ file: domains, problem: `no folder for the domain "${domain}"`, fix });
  }
  return { domain: join(domains, domain), simulator: join(root, "user_simulator") };
}
