import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { inLanes } from "./awaitable.js";

it("after an error, begins nothing more and lets the work under way end first", async () => {
  const events: string[] = [];
  const work = async (item: number) => {
    events.push(`begin ${item}`);
    if (item === 2) throw new Error("broken");
    await setImmediate();
    events.push(`end ${item}`);
  };
  await expect(inLanes([1, 2, 3, 4], 2, work)).rejects.toThrow("broken");
  expect(events).toEqual(["begin 1", "begin 2", "end 1"]);
});
