import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Domain } from "../../src/define.js";

/** A domain to spread into another. Its seed has a file for each table and its tasks are a list, so both can grow. */
type Extensible<S extends Domain["schema"]> = Omit<Domain, "schema" | "policy" | "seed" | "tasks"> & {
  schema: S;
  policy: { file: string };
  seed: Record<keyof S, string>;
  tasks: readonly string[];
};

/** Paths are relative to the file that a domain is loaded from, so those of one that others import must be whole. */
export function withData<S extends Domain["schema"]>(domain: Domain<S>): Extensible<S> {
  const root = dirname(createRequire(import.meta.url).resolve("tausim/package.json"));
  const path = (...parts: string[]) => join(root, "data", domain.name, ...parts);
  const seed = Object.keys(domain.schema).map((table) => [table, path("seed", `${table}.jsonl`)]);
  return {
    ...domain,
    policy: { file: path("policy.md") },
    ...(domain.soloPolicy && { soloPolicy: { file: path("solo-policy.md") } }),
    seed: Object.fromEntries(seed),
    tasks: [path("tasks.json")],
    budgets: path("budgets.json"),
  };
}
