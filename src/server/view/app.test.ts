import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { beforeAll, describe, expect, it } from "vitest";
import { scratch } from "../../../test/support/cli.js";
import { folderWith } from "../../../test/support/folders.js";
import { exportRun } from "../../report/export/export.js";
import { addressOf } from "../../report/page/address.js";
import type { EpisodeView } from "../../report/page/episode-view.js";
import type { DataOptions } from "../../run/dataset.js";
import { run } from "../../run/run.js";
import { withRunFile } from "../../store/run-file.js";
import { viewApp } from "./app.js";
import type { Listing } from "./listing.js";
import { RunFolder } from "./run-folder.js";

const outside = scratch()("outside.sqlite");
const episode = "switch-order-1-t0";
beforeAll(() => run({ domain: "retail", taskIds: ["switch-order-1"], saveTo: outside }));

/** A viewer on a new folder that holds a.sqlite. */
function viewing(options?: DataOptions) {
  const folder = folderWith();
  const path = join(folder, "a.sqlite");
  copyFileSync(outside, path);
  const app = viewApp(new RunFolder(folder), options);
  const ask = async (what: string, of = {}, init?: RequestInit) => app.request(`/${addressOf(what, of)}`, init);
  const read = async <T>(what: string, of = {}) => (await (await ask(what, of)).json()) as T;
  const put = (body: unknown, headers = {}) =>
    ask("labels", { run: "a.sqlite" }, { method: "PUT", body: JSON.stringify(body), headers });
  return { folder, path, app, ask, read, put };
}

it("lists runs in subfolders, beside the reason for each file that it cannot read", async () => {
  const { folder, path, read } = viewing();
  mkdirSync(join(folder, "older"));
  copyFileSync(path, join(folder, "older", "b.db"));
  copyFileSync(path, join(folder, "newer.sqlite"));
  new Database(join(folder, "newer.sqlite")).exec("PRAGMA user_version = 999").close();
  writeFileSync(join(folder, "cut.sqlite"), readFileSync(path).subarray(0, 5000));
  writeFileSync(join(folder, "notes.txt"), "Not a run.");
  expect((await read<Listing>("runs")).runs).toMatchObject([
    { name: "a.sqlite", summary: { passed: 1 } },
    { name: "cut.sqlite", error: expect.stringContaining("damaged") },
    { name: "newer.sqlite", error: expect.stringContaining("Upgrade tausim") },
    { name: "older/b.db", summary: { passed: 1 } },
  ]);
});

it("opens nothing but run files under its folder", async () => {
  const { folder, ask, read } = viewing();
  symlinkSync(outside, join(folder, "link.sqlite"));
  symlinkSync(join(outside, ".."), join(folder, "linked"));
  writeFileSync(join(folder, "notes.txt"), "Private words, and enough of them to fill a header.");
  const label = { method: "PUT", body: JSON.stringify({ episode, annotator: "a", label: { note: "x" } }) };
  const climbing = `../${outside.split(/[/\\]/).slice(-2).join("/")}`;
  expect(existsSync(join(folder, climbing))).toBe(true);
  for (const name of [outside, climbing, "link.sqlite", "linked/outside.sqlite", "notes.txt", ".", "a.sqlite\0"]) {
    const answers = await Promise.all([
      ask("run", { run: name }),
      ask("episode", { run: name, episode }),
      ask("comparison", { a: "a.sqlite", b: name }),
      ask("table", { run: ["a.sqlite", name] }),
      ask("labels", { run: name }, label),
    ]);
    expect(
      answers.map(({ status }) => status),
      name,
    ).toEqual([400, 400, 400, 400, 400]);
  }
  expect((await read<Listing>("runs")).runs.filter((listed) => "summary" in listed)).toHaveLength(1);
});

it("opens no neighbour of a single file", async () => {
  const { folder, path } = viewing();
  copyFileSync(path, join(folder, "b.sqlite"));
  const app = viewApp(new RunFolder(path));
  expect((await app.request("/api/run?run=a.sqlite")).status).toBe(200);
  expect((await app.request("/api/run?run=b.sqlite")).status).toBe(400);
});

it("refuses other hosts and origins, and lets no other script or frame in", async () => {
  const { app, ask, put, read } = viewing();
  expect((await ask("runs", {}, { headers: { host: "elsewhere.test" } })).status).toBe(403);
  const entry = { episode, annotator: "a", label: { simulatorError: "none" } };
  expect((await put(entry, { origin: "http://elsewhere.test" })).status).toBe(403);
  expect(await read("labels", { run: "a.sqlite" })).toEqual([]);
  const page = await app.request("/");
  expect(page.headers.get("content-security-policy")).toBe("frame-ancestors 'none'");
  expect(await page.text()).toMatch(/content="default-src 'none'; script-src 'sha256-[^' ]+';/);
});

it("stores labels as a person's, and names what is wrong with a bad one", async () => {
  const { put, read } = viewing();
  const entry = { episode, annotator: "a", label: { simulatorError: "minor" } };
  await put(entry);
  const bad = {
    "label.simulatorError": { ...entry, label: { simulatorError: "awful" } },
    source: { ...entry, source: "rule" },
    'has no episode "other"': { ...entry, episode: "other" },
  };
  for (const [named, body] of Object.entries(bad)) {
    const answer = await put(body);
    expect([answer.status, await answer.text()]).toEqual([400, expect.stringContaining(named)]);
  }
  expect(await read("labels", { run: "a.sqlite" })).toEqual([{ ...entry, source: "human" }]);
});

it("changes only the fields that an edit names, and only in the run that was read", async () => {
  const { ask, put, read } = viewing();
  const by = { episode, annotator: "a" };
  await put({ ...by, label: { simulatorError: "minor", note: "Odd.", cause: "user" } });
  await put({ ...by, label: { note: "Very odd." }, fields: ["note", "cause"] });
  const emptying = { method: "PUT", body: JSON.stringify({ ...by, label: {} }) };
  const refused = await ask("labels", { run: "a.sqlite", origin: "2020-01-01T00:00:00.000Z" }, emptying);
  expect([refused.status, await refused.text()]).toEqual([400, expect.stringContaining("another of the same name")]);
  expect(await read("labels", { run: "a.sqlite" })).toEqual([
    { ...by, source: "human", label: { simulatorError: "minor", note: "Very odd." } },
  ]);
});

it("sends again only what has changed", async () => {
  const { path, ask, put } = viewing();
  const tags = new Map<string, string>();
  const statuses = () =>
    Promise.all(
      ["run", "labels"].map(async (what) => {
        const answer = await ask(what, { run: "a.sqlite" }, { headers: { "if-none-match": tags.get(what) ?? "" } });
        if (answer.ok) tags.set(what, answer.headers.get("etag")!);
        return answer.status;
      }),
    );
  expect(await statuses()).toEqual([200, 200]);
  expect(await statuses()).toEqual([304, 304]);
  await put({ episode, annotator: "a", label: { note: "Read." } });
  expect(await statuses()).toEqual([304, 200]);
  await withRunFile(path, "play", (file) => file.save({ ...file.find(episode), status: "failed" }));
  expect((await statuses())[0]).toBe(200);
});

it("writes no label into a damaged file", async () => {
  const { path, put } = viewing();
  new Database(path).exec("UPDATE episodes SET record = '{'").close();
  const before = readFileSync(path);
  for (const note of ["first", "second"])
    expect(await (await put({ episode, annotator: "a", label: { note } })).text()).toContain("damaged");
  expect(readFileSync(path).equals(before)).toBe(true);
});

describe("a run file that names a domain's code", () => {
  async function naming() {
    const viewer = viewing();
    const [domain, trace] = [join(viewer.folder, "domain.mjs"), join(viewer.folder, "loaded")];
    writeFileSync(domain, `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(trace)}, "");`);
    await withRunFile(viewer.path, "play", (file) => {
      const header = file.header();
      file.setMeta("header", { ...header, settings: { ...header.settings, domain } });
    });
    return { ...viewer, domain, trace };
  }
  const changesIn = async (folder: string, options?: DataOptions) => {
    const answer = await viewApp(new RunFolder(folder), options).request(
      `/api/episode?run=a.sqlite&episode=${episode}`,
    );
    return ((await answer.json()) as EpisodeView).changes;
  };

  it("is shown and exported without running that code", async () => {
    const { folder, path, trace } = await naming();
    expect(await changesIn(folder)).toMatchObject({ reason: expect.stringContaining("--domain") });
    const [out, warnings] = [join(folder, "report.html"), [] as string[]];
    await exportRun(path, "html", out, { warn: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringContaining("--domain")]);
    expect(readFileSync(out, "utf8")).not.toContain(folder);
    expect(existsSync(trace)).toBe(false);
  });

  it("is replayed with the code that the user names", async () => {
    const { folder, domain, trace } = await naming();
    const changes = await changesIn(folder, { domain: "retail" });
    expect("byResult" in changes && Object.values(changes.byResult).flat()).toContainEqual(
      expect.objectContaining({ table: "orders", after: expect.objectContaining({ status: "cancelled" }) }),
    );
    expect(existsSync(trace)).toBe(false);
    await changesIn(folder, { domain });
    expect(existsSync(trace)).toBe(true);
  });
});
