import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Domain } from "tausim";
import { expect, test } from "vitest";
import { desk, deskBackend } from "../../test/support/desk.js";
import { call, calls, play, saying, shop } from "../../test/support/shop.js";
import { loadDataset } from "../load/dataset.js";
import { verdictText } from "../report/episode-text.js";
import { prepareTask } from "../sim/prepared-task.js";
import { documentsIn } from "./domain.js";
import { outcomeText, perform } from "./world.js";

const documents = [
  { id: "fees", title: "Cancellation fees", text: "Cancelling costs $4." },
  { id: "hours", title: "Opening hours", text: "We open at nine. Cancellations wait until then." },
  { id: "café", title: "The café", text: "It serves crêpes." },
];
const task = {
  actions: [{ tool: "cancel", arguments: { id: "A" } }],
  documents: ["fees", "hours", "café"],
  explanation: "Order A is open.",
};
const dataset = await loadDataset({ domain: shop(task, { documents }) });
const ask = async (tool: string, args: Record<string, string>, { world } = dataset) =>
  outcomeText(await perform(world, world.seed, { tool, arguments: args }));
const found = async (query: string) => (await ask("search_documents", { query })).match(/^\S+(?=: )/gm);

test("a search matches any word in any form, and ranks titles first", async () => {
  expect(await found("what does a cancellation cost")).toEqual(["fees", "hours"]);
  expect(await found("CREPES")).toEqual(["café"]);
});

test.each(['fees" OR', "NEAR(fees", "title:fees*", "-fees AND ^"])("the query %s is only words", async (query) => {
  expect(await found(query)).toEqual(["fees"]);
});

test("a query with no word, and an unknown id, get an answer", async () => {
  expect(await ask("search_documents", { query: "?!" })).toBe("No article matches.");
  expect(await ask("read_document", { id: "fee" })).toContain('There is no article "fee"');
});

test("a domain with a backend has the tools too", async () => {
  const backed = await loadDataset({ domain: desk(deskBackend().backend, {}, { documents }) });
  expect(await ask("read_document", { id: "fees" }, backed)).toBe("fees: Cancellation fees\n\nCancelling costs $4.");
});

test("a failure says how far each needed document got, and why the key is right, which no participant sees", async () => {
  const agent = saying(
    calls(call("search_documents", { query: "cancel" }), call("read_document", { id: "fees" })),
    "No.",
  );
  const user = saying("Hello.");
  const played = await play(prepareTask(dataset, dataset.tasks[0]!), agent, user);
  expect(played.failure?.documents).toEqual({ fees: "read", hours: "listed", café: "unseen" });
  expect(verdictText({ ...played, startedAt: "" }, false)).toMatch(/never retrieved: café;.*Order A is open/s);
  expect(JSON.stringify([agent.views, user.views])).not.toMatch(/Order A is open|crêpes/);
});

test("giveDocuments hands the agent those of its task", async () => {
  const [agent, user] = [saying("No."), saying("Hello.")];
  const prepared = prepareTask(dataset, { ...dataset.tasks[0]!, documents: ["fees"] }, { giveDocuments: true });
  expect((await play(prepared, agent, user)).failure?.documents).toEqual({ fees: "given" });
  expect(agent.views[0]!.instructions).toContain("Cancelling costs $4.");
  expect(agent.views[0]!.instructions).not.toContain("at nine");
  expect(user.views[0]!.instructions).not.toContain("$4");
});

test("a folder of Markdown and a sheet of rows give the same documents", async () => {
  const folder = mkdtempSync(join(tmpdir(), "documents-"));
  mkdirSync(join(folder, "help/billing"), { recursive: true });
  writeFileSync(join(folder, "help/billing/fees.md"), "\uFEFF# Fees\r\n\r\nFour dollars.\r\n");
  writeFileSync(join(folder, "help/hours.md"), '---\ntitle: "Hours: weekdays"\n---\nFrom nine.');
  writeFileSync(join(folder, "help/._hours.md"), "\0");
  writeFileSync(
    join(folder, "help.csv"),
    "ID;Title;Text\nbilling/fees;Fees;Four dollars.\nhours;Hours: weekdays;From nine.\n",
  );
  const read = async (name: string) =>
    documentsIn((await loadDataset({ domain: shop({}, { documents: join(folder, name) }) })).domain);
  expect(await read("help")).toEqual([
    { id: "billing/fees", title: "Fees", text: "Four dollars." },
    { id: "hours", title: "Hours: weekdays", text: "From nine." },
  ]);
  expect(await read("help.csv")).toEqual(await read("help"));
});

test("other documents make another dataset", async () => {
  const changed = await loadDataset({
    domain: shop(task, { documents: documents.with(0, { ...documents[0]!, text: "$5." }) }),
  });
  expect(changed.fingerprint).not.toBe(dataset.fingerprint);
});

test.each<[Domain["documents"], RegExp]>([
  [[], /there are none/],
  [[documents[0]!, documents[0]!], /two have the id "fees"/],
  [documents.slice(0, 2), /unknown document "café"/],
  ["no-such-folder", /no-such-folder/],
])("mistakes in documents are refused: %#", async (given, message) => {
  await expect(loadDataset({ domain: shop(task, { documents: given }) })).rejects.toThrow(message);
});
