import { defineCommand } from "../command.js";

export const initCommand = defineCommand({
  usage: "init <dir>",
  describe: "Start a new domain from a small, complete example",
  flags: { dir: { type: "string", demandOption: true, describe: "A new or empty folder" } },
  async run({ dir }) {
    const { scaffoldDomain } = await import("../../load/scaffold.js");
    const { domainArgument } = await import("../../load/bundled.js");
    const { shellWord } = await import("../../report/format.js");
    const files = scaffoldDomain(dir);
    return {
      json: { folder: dir, files },
      text: `Made a domain in ${dir}. Its README.md says what each file is for.\nTry it: tausim run --domain ${shellWord(domainArgument(dir))}`,
    };
  },
});
