import { existsSync, statSync } from "node:fs";
import { InputError } from "../../base/errors.js";
import { defineCommand } from "../command.js";
import { runDataFlags } from "../flags/shared.js";

export const viewCommand = defineCommand({
  usage: "view [path]",
  describe: "Read, compare and label runs in a browser",
  flags: {
    path: { type: "string", describe: "A folder of run files, or one run file. The default is results/" },
    port: { type: "number", default: 7480, describe: "0 picks a free one" },
    ...runDataFlags,
    domain: { type: "string", describe: "A domain that is not bundled, whose code may be run to replay its calls" },
  },
  examples: [["$0 view results --domain ./my-shop", "Also show what each call changed in runs of your own domain"]],
  async run({ path, port, domain, "tau2-data": tau2Data, json }) {
    const { withRunFile } = await import("../../store/run-file.js");
    const { findDomain } = await import("../../load/source.js");
    const { listen, untilStopped } = await import("../../http/listen.js");
    const { viewApp } = await import("../../server/view/app.js");
    const { RunFolder } = await import("../../server/view/run-folder.js");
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
