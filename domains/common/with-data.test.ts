import { expect, it } from "vitest";
import { BUNDLED } from "../../src/load/bundled.js";
import { loadDataset } from "../../src/load/dataset.js";

it.each(Object.keys(BUNDLED).filter((name) => !BUNDLED[name]?.isHard))(
  "exports %s with its tables, and the dataset that its name gives",
  async (name) => {
    const { default: domain, ...tables } = await import(`../${name}/public.ts`);
    expect(tables).toEqual(domain.schema);
    const [spread, named] = [await loadDataset({ domain: { ...domain } }), await loadDataset({ domain: name })];
    expect([spread.fingerprint, spread.budgets]).toEqual([named.fingerprint, named.budgets]);
  },
);
