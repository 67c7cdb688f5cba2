import { fork } from "../../run/fork.js";
import { defineCommand } from "../command.js";
import {
  changeableFlags,
  episodeArgument,
  runDataFlags,
  runFileArgument,
  saveToFlag,
  seatFlags,
  without,
} from "../flags/shared.js";
import { playedResult, watch } from "../watch.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    ...episodeArgument,
    at: { type: "number", demandOption: true, describe: "The last message to keep, as `tausim show` numbers them" },
    "num-trials": { type: "number", option: ["numTrials"], describe: "Continuations to play. The default is 1" },
    ...without(seatFlags, "mode"),
    ...changeableFlags,
    ...runDataFlags,
    ...saveToFlag,
  },
  examples: [
    ["$0 fork run.sqlite hedge-1-t0 --at 9 --num-trials 10", "How often does it go wrong from here?"],
    ["$0 fork run.sqlite hedge-1-t0 --at 8 --user human", "Take over as the customer"],
  ],
  async run(flags, options) {
    return playedResult(
      await watch(flags, (controls) => fork(flags.run, flags.episode, { ...options, at: flags.at }, controls)),
    );
  },
});
