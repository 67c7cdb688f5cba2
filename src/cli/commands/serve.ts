import { InputError } from "../../base/errors.js";
import { listen, untilStopped } from "../../http/listen.js";
import { shellWord } from "../../report/format.js";
import { TOKEN_VARIABLE } from "../../server/environment/access.js";
import { environmentApp } from "../../server/environment/app.js";
import { REWARDS } from "../../train/shapes.js";
import { defineCommand, grouped, warn } from "../command.js";
import { runFlags, without } from "../flags/shared.js";

export default defineCommand({
  flags: {
    ...grouped("Server:", {
      port: { type: "number", default: 8300, describe: "0 picks a free one" },
      host: { type: "string", describe: "The default is 127.0.0.1. Beyond loopback, set TAUSIM_SERVE_TOKEN" },
      "max-episodes": { type: "number", describe: "Live episodes at once. The default is 1000" },
      "max-body-bytes": { type: "number", describe: "The size of a request. The default is 1000000" },
      "idle-seconds": { type: "number", describe: "How long an untouched episode is kept. The default is 1800" },
      "save-to": {
        type: "string",
        option: ["saveTo"],
        describe: "The run file for finished episodes. The default is under results/",
      },
      save: { type: "boolean", describe: "--no-save keeps no run file" },
      reward: {
        type: "string",
        choices: REWARDS,
        describe: "progress also rewards a near miss. The default is verdict",
      },
      "watch-stdin": { type: "boolean", describe: "Stop when standard input closes, as when the parent process dies" },
    }),
    ...without(runFlags, "num-trials", "max-concurrency", "max-run-cost", "preflight", "save-to"),
    domain: {
      type: "string",
      array: true,
      alias: "d",
      option: ["domain"],
      group: "Tasks:",
      describe: "Names, folders, files or packages. The default is every bundled domain",
    },
    seat: {
      type: "string",
      choices: ["agent", "user"],
      group: "Seats:",
      describe: "The caller's. The default is agent",
    },
    mode: { ...runFlags.mode, choices: ["dialogue", "solo"], describe: "solo has no user" },
  },
  examples: [
    ["$0 serve", "Every bundled domain, with the scripted customer; no key needed"],
    ["$0 serve --domain telecom --task-split-name train --user-llm openai/gpt-4.1", "A model plays the customer"],
  ],
  async run(flags, { domain: _, ...options }) {
    if (flags.save === false && flags.saveTo !== undefined)
      throw new InputError({ problem: "--no-save and --save-to are both given", fix: "Leave one of them out." });

    // Warnings wait, so that the first line printed is the URL.
    let waiting: string[] | undefined = [];
    const app = await environmentApp(
      { ...flags, token: process.env[TOKEN_VARIABLE] },
      {
        ...options,
        seat: flags.seat,
        reward: flags.reward,
        domains: flags.domain,
        saveTo: flags.save === false ? false : flags.saveTo,
      },
      (message) => (waiting ? waiting.push(message) : warn(message)),
    );
    const server = await listen(app, flags);
    const stopped = untilStopped(server, flags.watchStdin ? process.stdin : undefined);
    const { url } = server;
    process.stdout.write(`${flags.json ? JSON.stringify({ url }) : `Serving at ${url}`}\n`);
    if (!flags.watchStdin) warn(`The routes are described at ${url}/openapi.json. Stop with Ctrl-C.`);
    for (const message of waiting) warn(message);
    waiting = undefined;
    await stopped;
    for (const run of await app.close()) warn(`Read the finished episodes with: tausim report ${shellWord(run)}`);
    return undefined;
  },
});
