import { readdirSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { sameJson } from "../../src/base/json.js";
import { isUtterance } from "../../src/env/message.js";
import type { EpisodeRecord } from "../../src/grade/verdict.js";
import { importLogs } from "../../src/logs/import.js";
import { regrade } from "../../src/regrade/regrade.js";
import { openAiMessages } from "../../src/sim/openai-shape.js";
import { withoutSignals } from "../../src/sim/signals.js";
import { visibleTo } from "../../src/sim/view.js";
import { withRunFile } from "../../src/store/run-file.js";
import { scratch, TAU2 } from "../support/cli.js";
import { recordsIn } from "../support/run-records.js";
import { materialPath } from "../support/tau2-material.js";

const path = scratch();

interface Pair {
  file: string;
  regraded: EpisodeRecord;
  imported: EpisodeRecord;
}

/** A recording regraded, and imported as the agent's own log would have it: no task, flags, signals or customer's tools. */
async function bothWays(file: string): Promise<Pair[]> {
  const { run } = await regrade(materialPath("recorded", file), { tau2Data: materialPath("data"), saveTo: path() });
  const records = (await recordsIn(run)).filter(({ messages }) => messages.length > 0);
  const tickets = await withRunFile(run, "read", (opened) => records.map(({ taskId }) => opened.task(taskId)?.ticket));
  const lines = records.map(({ messages }, at) => {
    const system = { role: "system", content: file.includes("solo") ? tickets[at] : "Help the customer." };
    const seen = visibleTo("agent", messages).map((message) =>
      isUtterance(message, "user") ? { ...message, content: withoutSignals(message.content) } : message,
    );
    return JSON.stringify({ messages: [system, ...openAiMessages("agent", seen)] });
  });
  writeFileSync(path("log.jsonl"), lines.join("\n"));
  const summary = await importLogs(path("log.jsonl"), { domain: file.split("-")[0], saveTo: path() });
  expect(summary).toMatchObject({ ungraded: records.length, graded: 0, skippedLines: [] });
  const imported = await recordsIn(summary.run);
  return records.map((regraded, at) => ({ file, regraded, imported: imported[at]! }));
}

/** Positions are among the messages that the agent saw, since a log has no others. */
const findingsOf = ({ findings, messages }: EpisodeRecord) =>
  findings.map(({ rule, message, unsure }) => [rule, visibleTo("agent", messages.slice(0, message)).length, !unsure]);

const NEED_THE_DATABASE = [
  // A claim about seats is excused by a count of seats that the booking changed, and that no result shows.
  "airline-grok-4-fast-1.json.gz log-17-t0",
  // Only the database's list of products shows that a word of the proposal names one.
  "retail-gpt-4o-1.json.gz log-18-t0",
];

describe.skipIf(!TAU2)("recorded conversations, imported as plain chat logs", () => {
  const pairs: Pair[] = [];
  beforeAll(async () => {
    const files = readdirSync(materialPath("recorded")).filter((name) => /^(airline|retail|telecom)-/.test(name));
    for (const file of files) pairs.push(...(await bothWays(file)));
  }, 300_000);

  it("are all read", () => expect(pairs).toHaveLength(658));

  it("have the findings that regrading gives, at the same messages, unless the database is needed", () => {
    const differing = pairs.filter(({ regraded, imported }) => !sameJson(findingsOf(regraded), findingsOf(imported)));
    // Where the replay refuses a call that worked in the recording, the two do not read the same conversation.
    const [refused, others] = [true, false].map((is) =>
      differing.filter(({ regraded }) => Boolean(regraded.recorded?.errorFlagMismatches) === is),
    );
    expect(refused).toHaveLength(2);
    expect(others?.map(({ file, imported }) => `${file} ${imported.id}`)).toEqual(NEED_THE_DATABASE);
    const rules = new Set(pairs.flatMap(({ imported }) => imported.findings.map(({ rule }) => rule)));
    expect([...rules]).toEqual(expect.arrayContaining(["identity", "confirmation", "honesty"]));
  });

  it("have the loops that regrading finds", () => {
    const looped = (side: "regraded" | "imported") => pairs.flatMap((pair, at) => (pair[side].stop.loop ? at : []));
    expect(looped("imported")).toEqual(looped("regraded"));
    expect(looped("imported")).not.toEqual([]);
  });

  it("mostly end as they did, though the customers' signals are gone", () => {
    const same = pairs.filter(({ regraded, imported }) => regraded.stop.reason === imported.stop.reason);
    expect(same.length / pairs.length).toBeGreaterThan(0.9);
  });
});
