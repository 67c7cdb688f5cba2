import { expect, test } from "vitest";
import { shop } from "../../test/support/shop.js";
import { defineCheck } from "../env/check.js";
import { loadDataset } from "./dataset.js";

const fingerprintWith = async (task: Parameters<typeof shop>[0]) =>
  (await loadDataset({ domain: shop(task) })).fingerprint;

test("a dataset's fingerprint covers the first format's fields of its tasks, and no later ones", async () => {
  const plain = await fingerprintWith({});
  expect(await fingerprintWith({ checks: [defineCheck({ name: "new", run: () => true })] })).toBe(plain);
  expect(await fingerprintWith({ script: { lines: ["Hello."] } })).not.toBe(plain);
});
