import { defineCommand } from "../command.js";
import {
  changesFrom,
  episodeArgument,
  resumableFlags,
  runDataFlags,
  runFileArgument,
  saveToFlag,
  seatFlags,
  seatsFrom,
} from "../flags/run.js";

const { mode: _, ...playerFlags } = seatFlags;

export const forkCommand = defineCommand({
  usage: "fork <run> <episode>",
  describe: "Carry a saved episode on from one of its messages, with the same players or others",
  options: {
    ...runFileArgument,
    ...episodeArgument,
    at: { type: "number", demandOption: true, describe: "The last message to keep, as `tausim show` numbers them" },
    "num-trials": { type: "number", describe: "Continuations to play. The default is 1" },
    ...playerFlags,
    ...resumableFlags,
    ...runDataFlags,
    ...saveToFlag,
  },
  examples: [
    ["$0 fork run.sqlite hedge-1-t0 --at 9 --num-trials 10", "How often does it go wrong from here?"],
    ["$0 fork run.sqlite hedge-1-t0 --at 8 --user human", "Take over as the customer"],
  ],
  async run(flags) {
    const { fork } = await import("../../run/fork.js");
    const { playedResult, watch } = await import("../watch.js");
    const options = {
      ...seatsFrom({ ...flags, mode: undefined }),
      ...changesFrom(flags),
      at: flags.at,
      domain: flags.domain,
      tau2Data: flags["tau2-data"],
      numTrials: flags["num-trials"],
      saveTo: flags["save-to"],
    };
    return playedResult(await watch(flags, (controls) => fork(flags.run, flags.episode, options, controls)));
  },
});
