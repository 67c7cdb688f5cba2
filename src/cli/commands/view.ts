import { existsSync, statSync } from "node:fs";
import { InputError } from "../../base/errors.js";
import { listen, untilStopped } from "../../http/listen.js";
import { findDomain } from "../../load/source.js";
import { viewApp } from "../../server/view/app.js";
import { RunFolder } from "../../server/view/run-folder.js";
import { withRunFile } from "../../store/run-file.js";
import { defineCommand } from "../command.js";
import { runDataFlags } from "../flags/shared.js";

export default defineCommand({
  flags: {
    path: { type: "string", describe: "A folder of run files, or one run file. The default is results/" },
    port: { type: "number", default: 7480, describe: "0 picks a free one" },
    "tau2-data": runDataFlags["tau2-data"],
    domain: { type: "string", describe: "A domain that is not bundled, whose code may be run to replay its calls" },
  },
  examples: [["$0 view results --domain ./my-shop", "Also show what each call changed in runs of your own domain"]],
  async run({ path, port, domain, tau2Data, json }) {
    if (path !== undefined && !existsSync(path)) {
      const fix = "Name a folder of run files or one run file, or leave it out for results/.";
      throw new InputError({ file: path, problem: "no such file or folder", fix });
    }
    // Mistakes are better told here than in the page.
    if (path !== undefined && !statSync(path).isDirectory()) await withRunFile(path, "read", (file) => file.header());
    if (domain !== undefined) await findDomain(domain);

    const server = await listen(viewApp(new RunFolder(path ?? "results"), { domain, tau2Data }), { port });
    const stopped = untilStopped(server);
    process.stdout.write(
      json ? `${JSON.stringify({ url: server.url })}\n` : `Viewer: ${server.url}\nCtrl-C stops it.\n`,
    );
    await stopped;
    return undefined;
  },
});
