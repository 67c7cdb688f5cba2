import { domainArgument } from "../../load/bundled.js";
import { scaffoldDomain } from "../../load/scaffold.js";
import { shellWord } from "../../report/format.js";
import { defineCommand } from "../command.js";

export default defineCommand({
  flags: { dir: { type: "string", demandOption: true, describe: "A new or empty folder" } },
  async run({ dir }) {
    const files = scaffoldDomain(dir);
    return {
      json: { folder: dir, files },
      text: `Made a domain in ${dir}. Its README.md says what each file is for.\nTry it: tausim run --domain ${shellWord(domainArgument(dir))}`,
    };
  },
});
