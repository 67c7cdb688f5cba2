import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { folderWith } from "../../test/support/folders.js";
import { loadDataset } from "./dataset.js";

const DOMAIN = { name: "desk", schema: {}, tools: [], policy: { file: "policy.md" }, tasks: "tasks.yaml" };

const project = () =>
  folderWith({
    "desk/domain.mjs": `export default { ...${JSON.stringify(DOMAIN)}, root: import.meta.url };`,
    "desk/policy.md": "Be kind.",
    "desk/tasks.yaml": "[{ id: hello, scenario: Say hello. }]",
    "other/again.mjs": 'export { default } from "../desk/domain.mjs";',
    "other/relative.mjs": `export default { ...${JSON.stringify(DOMAIN)}, root: "../desk" };`,
  });

it("finds a domain's files at its root, wherever it is loaded from", async () => {
  const folder = project();
  const desk = join(folder, "desk");
  const passed = [desk, pathToFileURL(desk), pathToFileURL(join(desk, "domain.mjs")).href].map((root) => ({
    ...DOMAIN,
    root,
  }));
  for (const domain of [...passed, join(folder, "other/again.mjs"), join(folder, "other/relative.mjs")])
    expect(await loadDataset({ domain })).toMatchObject({ policy: "Be kind.", tasks: [{ id: "hello" }] });
});

it("says when the root is not there", async () => {
  await expect(loadDataset({ domain: { ...DOMAIN, root: join(project(), "gone") } })).rejects.toThrow(
    /root: there is no folder/,
  );
});
