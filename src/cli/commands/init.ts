import { domainArgument } from "../../load/bundled.js";
import { scaffoldDomain, TEMPLATES } from "../../load/scaffold.js";
import { shellWord } from "../../report/format.js";
import { defineCommand } from "../command.js";

export default defineCommand({
  flags: {
    dir: { type: "string", demandOption: true, describe: "A new or empty folder" },
    template: {
      type: "string",
      choices: Object.keys(TEMPLATES) as (keyof typeof TEMPLATES)[],
      default: "sqlite",
      describe: "Where the tools and state are: in tables of the domain's own, or in an MCP server",
    },
  },
  async run({ dir, template }) {
    const files = scaffoldDomain(dir, template);
    return {
      json: { folder: dir, files },
      text: `Made a domain in ${dir}. Its README.md says what each file is for.\nTry it: tausim run --domain ${shellWord(domainArgument(dir))}`,
    };
  },
});
