import { expect, it } from "vitest";
import { type MadeUp, runWith } from "../../test/support/made-up-run.js";
import { summaryText } from "../report/summary-text.js";
import { withRunFile } from "../store/run-file.js";
import { summarize } from "./summary.js";

const reported = (task: MadeUp["task"]) =>
  withRunFile(runWith("PP PF FF FF PF LL", { task }), "read", (file) => {
    const summary = summarize(file);
    return { axes: summary.axes, text: summaryText(file, summary) };
  });

it("scores each axis by the tasks that passed in any trial, and weighs the axes alike", async () => {
  const { axes, text } = await reported((id) => ({ singleReply: true, family: id < "task4" ? "MEMORY" : "EDITING" }));
  expect(axes).toEqual({
    each: [
      { axis: "MEMORY", tasks: 4, score: 0.5, passHat1: 0.375 },
      { axis: "EDITING", tasks: 1, score: 1, passHat1: 0.5 },
    ],
    mean: { score: 0.75, passHat1: 0.4375 },
  });
  expect(text).toMatch(/MEMORY +4 +50\.0% +37\.5%\n.*\nMean of the axes +75\.0% +43\.8%/);
});

it.each([{ family: "returns" }, { singleReply: true }])("has no axes for tasks like %j", async (task) => {
  expect((await reported(task)).axes).toBeUndefined();
});
