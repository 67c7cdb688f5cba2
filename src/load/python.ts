import { InputError } from "../base/errors.js";
import type { Dataset } from "../env/dataset.js";
import type { EmbeddedTasks } from "../tau2/dataset.js";
import type { PythonSource } from "../tau2/python/dataset.js";
import { packagePath } from "./bundled.js";

/** A domain as the τ²-bench of an interpreter has it. This runs that interpreter. */
export async function loadInstalled(
  {
    domain,
    tau2Data,
    ...options
  }: Omit<PythonSource, "domain" | "tau2Data" | "script"> & { domain: unknown; tau2Data?: string },
  embedded?: EmbeddedTasks,
): Promise<Dataset> {
  if (tau2Data === undefined) {
    const fix = "Add --tau2-data DIR, a checkout of τ²-bench or its data/ folder.";
    throw new InputError({ problem: "--tau2-python needs τ²-bench's data", fix });
  }
  if (typeof domain !== "string") {
    throw new InputError({ problem: "tau2Python runs only τ²-bench's domains", fix: "Give `domain` the name of one." });
  }
  const { loadPythonDataset } = await import("../tau2/python/dataset.js");
  const script = packagePath("src", "tau2", "python", "host", "serve.py");
  return loadPythonDataset({ ...options, domain, tau2Data, script }, embedded);
}
