import type { Command } from "../command.js";

/** What the help says of a command before its code is loaded. */
export interface Entry {
  usage: string;
  describe: string;
  load(): Promise<{ default: Command }>;
}

/** A command with commands of its own. */
export interface Group extends Omit<Entry, "load"> {
  commands: readonly Entry[];
}

const entry = (usage: string, describe: string, load: Entry["load"]): Entry => ({ usage, describe, load });

/** In the order of the help, which stays quick because this file imports no code. */
export const COMMANDS: readonly (Entry | Group)[] = [
  // Benchmarking an agent
  entry("run", "Play and grade a domain's tasks", () => import("./run.js")),
  entry("resume <run>", "Finish a run, or extend its paused episodes with a higher limit", () => import("./resume.js")),
  entry("sweep <file>", "Play a matrix of runs, or finish what it still lacks", () => import("./sweep.js")),
  entry(
    "serve",
    "Serve the domains over HTTP as an environment, with reset, step and fork",
    () => import("./serve.js"),
  ),
  entry("worker", "Play episodes for runs that were started with --redis", () => import("./worker.js")),
  entry(
    "fork <run> <episode>",
    "Carry a saved episode on from one of its messages, with the same participants or others",
    () => import("./fork.js"),
  ),
  // Gating a release
  entry("gate", "Play the scripted scenarios, and exit with 1 if one fails", () => import("./gate.js")),
  entry(
    "explore",
    "Play the gate's scenarios with generated customers, and report what the scripts miss",
    () => import("./explore.js"),
  ),
  entry(
    "promote <run> <episode>",
    "Keep an episode's customer as a scripted scenario for the gate",
    () => import("./promote.js"),
  ),
  // Reading results
  entry("report <run>", "Summarise a run", () => import("./report.js")),
  entry(
    "show <run> <episode>",
    "Print an episode's transcript, and why it passed or failed",
    () => import("./show.js"),
  ),
  entry("view [path]", "Read, compare and label runs in a browser", () => import("./view.js")),
  entry(
    "compare <a> <b>",
    "Compare two runs task by task, and say whether they differ by more than noise",
    () => import("./compare.js"),
  ),
  entry("table <runs..>", "Set runs side by side, and say which are below the best", () => import("./table.js")),
  entry(
    "regrade <file>",
    "Grade results of τ²-bench or τ-bench, or a run, into a new run file",
    () => import("./regrade.js"),
  ),
  entry(
    "import <file>",
    "Read logs of real conversations, and find their broken rules and loops",
    () => import("./import.js"),
  ),
  entry("export <run>", "Write a run in another format", () => import("./export.js")),
  entry("budgets <runs..>", "Propose each class's caps from passing episodes", () => import("./budgets.js")),
  // Measuring the simulated user
  {
    usage: "annotate",
    describe: "Measure the simulated user's errors with people's labels",
    commands: [
      entry(
        "export <runs..>",
        "Write a random sample of conversations for people to label",
        () => import("./annotate/export.js"),
      ),
      entry("import <run> <file>", "Store a file's labels in a run file", () => import("./annotate/import.js")),
      entry(
        "report <runs..>",
        "Report the simulated user's error rate, and how far the labellers agree",
        () => import("./annotate/report.js"),
      ),
    ],
  },
  entry(
    "review <runs..>",
    "Find the simulated user's errors by rule, and with a model if one is named",
    () => import("./review.js"),
  ),
  // Domains and tasks
  entry("init <dir>", "Start a new domain from a small, complete example", () => import("./init.js")),
  entry("list [part]", "List a domain's tasks, tools or policy", () => import("./list.js")),
  entry(
    "audit [run]",
    "Find tasks that a wrong agent passes or a right one fails, with no model",
    () => import("./audit.js"),
  ),
  entry("generate", "Make a fresh database and tasks that no model has seen", () => import("./generate.js")),
];
