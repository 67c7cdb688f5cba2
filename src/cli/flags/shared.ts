import { CHANGEABLE_SETTINGS, ROLES, RUN_SETTINGS, SEAT_SETTINGS, TASK_SETTINGS } from "../../settings/schema.js";
import type { Flag, FlagTable } from "./flag.js";
import { flagsFor, modelFlags } from "./from-schema.js";

export const runFileArgument = { run: { type: "string", demandOption: true, describe: "A run file" } } as const;

export const episodeArgument = {
  episode: { type: "string", demandOption: true, describe: "An episode's id, or a task's id for its first trial" },
} as const;

/** For commands that read a file whose domain and data are known, but may be somewhere else by now. */
export const runDataFlags = {
  "tau2-data": {
    type: "string",
    option: ["tau2Data"],
    describe: "A checkout of τ²-bench, or its data folder. A run file remembers its own",
  },
  "tau2-python": {
    type: "string",
    option: ["tau2Python"],
    describe: "A Python that has τ²-bench installed. A run file remembers its own",
  },
  domain: {
    type: "string",
    option: ["domain"],
    ignoresConfig: true,
    describe: "The domain's code, if it is not bundled and not where the file says",
  },
} as const;

export const saveToFlag = {
  "save-to": {
    type: "string",
    option: ["saveTo"],
    describe: "The run file to make. The default is a new one under results/",
  },
} as const;

const configFlag = {
  config: { type: "string", describe: "A YAML or JSON file of options. Flags override it" },
} as const;

export const redisFlag = {
  redis: {
    type: "string",
    conflicts: "preflight",
    describe: "Let `tausim worker` processes play, through this Redis URL",
  },
} as const;

/** The same flags, with a change to those whose names match. */
export function changing(flags: FlagTable, names: RegExp, change: Flag): FlagTable {
  return Object.fromEntries(
    Object.entries(flags).map(([name, flag]) => [name, names.test(name) ? { ...flag, ...change } : flag]),
  );
}

export function without(flags: FlagTable, ...names: string[]): FlagTable {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => !names.includes(name)));
}

export const taskFlags: FlagTable = {
  ...configFlag,
  ...changing(flagsFor(TASK_SETTINGS, "Tasks:"), /^domain$/, { demandOption: true }),
};

export const seatFlags = flagsFor(SEAT_SETTINGS, "Seats:");

export const changeableFlags: FlagTable = {
  ...configFlag,
  ...modelFlags(ROLES),
  preflight: {
    type: "boolean",
    group: "Models:",
    describe: "Check first that each model answers, and can call its tools",
  },
  ...flagsFor(CHANGEABLE_SETTINGS, "Limits:"),
};

export const runFlags: FlagTable = {
  ...taskFlags,
  ...seatFlags,
  ...changeableFlags,
  ...flagsFor(RUN_SETTINGS),
  ...saveToFlag,
};

/** As `gate` and `explore` take them. A hidden flag is still read, so that the command can say why it has no use for it. */
export const scenarioFlags = changing(changing(runFlags, /^(mode|strict)$/, { hidden: true }), /^task-split-name$/, {
  describe: "The split. The default is gate",
});
