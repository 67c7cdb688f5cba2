import { audit } from "../../audit/audit.js";
import { auditText } from "../../audit/audit-text.js";
import { domainArgument, domainOf } from "../../load/bundled.js";
import { playable } from "../../load/dataset.js";
import { requireUnused } from "../../load/folder.js";
import { findDomain } from "../../load/source.js";
import { generateDataset, writeDataset } from "../../load/write-dataset.js";
import { shellWord } from "../../report/format.js";
import { defineCommand } from "../command.js";
import { taskFlags } from "../flags/shared.js";

export default defineCommand({
  flags: {
    domain: { ...taskFlags.domain, type: "string", demandOption: true, group: undefined },
    dataset: { ...taskFlags.dataset, type: "string", group: undefined },
    difficulty: { type: "number", describe: "Only tasks of this level, from 1 to 5. The default is a mix" },
    seed: { type: "number", describe: "The same seed gives the same dataset. The default is a random one" },
    count: { type: "number", describe: "About how many tasks. The default is 100" },
    out: { type: "string", describe: "A new or empty folder. The default is DOMAIN-SEED" },
    audit: { type: "boolean", describe: "Audit every task, and exit with 1 on a problem. --no-audit skips it" },
  },
  examples: [["$0 generate --domain retail --seed 7 --count 100 --out fresh", "Then: tausim run --domain fresh"]],
  async run({
    domain,
    dataset: named,
    difficulty,
    seed = Math.floor(Math.random() * 1e9),
    count = 100,
    out,
    audit: isAudited = true,
  }) {
    const recipe = { source: await findDomain(domainOf(domain, named)), seed, count, difficulty };
    const folder = out ?? `${recipe.source.name}-${seed}`;
    requireUnused(folder);
    const { generated, dataset } = await generateDataset(recipe);
    await writeDataset(folder, generated, recipe);
    const tasks = dataset.tasks.length;
    const found = isAudited ? await audit(playable(dataset)) : undefined;
    const failed = Boolean(found?.problems.length);
    const next = failed
      ? "Their audit found problems, so correct the generator before you run them."
      : `Run them: tausim run --domain ${shellWord(domainArgument(folder))}`;
    return {
      json: { folder, domain: dataset.name, seed, count, tasks, fingerprint: dataset.fingerprint, audit: found },
      text: `${found ? `${auditText(found)}\n\n` : ""}Made ${tasks} tasks in ${folder} from seed ${seed}.\n${next}`,
      failed,
    };
  },
});
