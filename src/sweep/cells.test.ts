import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { fileWith } from "../../test/support/folders.js";
import { packagePath } from "../load/bundled.js";
import { cellsOf } from "./cells.js";
import { readSweep } from "./file.js";

const cellsIn = async (text: string) => cellsOf(await readSweep(fileWith("sweep.yaml", text)));

it("makes a named run of each combination in the example", async () => {
  const cells = cellsOf(await readSweep(packagePath("examples", "experiments", "sweep.yaml")));
  expect(cells.map(({ options }) => `${options.name} ${options.domain}`)).toEqual(
    ["airline", "retail", "telecom"].flatMap((domain) => ["reference", "idle"].map((name) => `${name} ${domain}`)),
  );
});

it("lays a value into the shared options, and takes its paths from the file's folder", async () => {
  const file = fileWith(
    "sweep.yaml",
    `models: { agent: { model: m, args: { top_p: 1 } } }
matrix: { models.agent.args: [{ temperature: 0 }, { temperature: 1 }], agentPrompt: [a.md] }`,
  );
  expect(cellsOf(await readSweep(file))[1]?.options).toEqual({
    name: "agentPrompt=a.md, agent.temperature=1",
    models: { agent: { model: "m", args: { top_p: 1, temperature: 1 } } },
    agentPrompt: join(dirname(file), "a.md"),
  });
});

it("varies the kind of customer, and gives the model only to the one that is a model", async () => {
  const cells = await cellsIn("models: { user: { model: u } }\nbehaviours: [terse]\nmatrix: { user: [script, llm] }");
  expect(cells.map(({ options }) => options)).toEqual([
    { name: "user=script", user: "script", models: {} },
    { name: "user=llm", user: "llm", models: { user: { model: "u" } }, behaviours: ["terse"] },
  ]);
});

it("gives a run a file of its own, whatever the order of the matrix and whatever a key is", async () => {
  const names = async (matrix: string) =>
    (await cellsIn(`matrix: { ${matrix} }`)).map(({ fileName }) => fileName).sort();
  const files = await names("models.agent.model: [a/b, a-b, A-b, ../../b], seed: [1, 2]");
  expect(new Set(files.map((name) => name.toLowerCase())).size).toBe(8);
  for (const name of files) expect(name).toMatch(/^\w[\w.-]*\.sqlite$/);
  expect(await names("seed: [2, 1], models.agent.model: [../../b, A-b, a-b, a/b]")).toEqual(files);

  const keyed = (key: string) => cellsIn(`matrix: { agent: ["https://me:${key}@example.com/a"] }`);
  const [[old], [renewed]] = [await keyed("hunter2"), await keyed("hunter3")];
  expect(renewed?.fileName).toBe(old?.fileName);
  expect(`${old?.fileName} ${old?.options.name}`).not.toContain("hunter");
});

it("keeps a model's file when its address or rate changes, unless only that tells two apart", async () => {
  const at = (model: string, port: number) => `{ model: ${model}, baseUrl: "http://localhost:${port}" }`;
  const runs = async (...models: string[]) =>
    (await cellsIn(`matrix: { models.agent: [${models}] }`)).map(({ fileName, options }) => [fileName, options.name]);
  expect(await runs(at("a", 1), at("b", 2))).toEqual(await runs(at("a", 3), "{ model: b, requestsPerMinute: 5 }"));
  expect((await runs(at("a", 1), at("a", 2)))[1]?.[1]).toBe("a, agent.baseUrl=http://localhost:2");
});

it.each([
  ["domain: retail", /matrix: missing/],
  ["matrix:\n  domain: retail", /line 2: matrix.domain: expected a list/],
  ["matrix: { domain: [] }", /matrix.domain: is empty/],
  ["matrix: { domain: [retail, retail] }", /each value only once/],
  ["matrix: { domian: [retail] }", /Did you mean "domain"/],
  ["matrix: { agent-llm: [a] }", /Write it as models.agent.model/],
  ["matrix: { numTrials: [1, two] }", /matrix.numTrials\[1\]: expected a number/],
  ["matrix: { models.agent.args: [{ api_key: a }, { api_key: b }] }", /differ only in a key/],
])("says what is wrong with %j", async (text, message) => {
  await expect(cellsIn(text)).rejects.toThrow(message);
});
