import type { Command, CommandGroup } from "../command.js";
import { annotateCommands } from "./annotate.js";
import { auditCommand } from "./audit.js";
import { budgetsCommand } from "./budgets.js";
import { compareCommand } from "./compare.js";
import { exploreCommand } from "./explore.js";
import { exportCommand } from "./export.js";
import { forkCommand } from "./fork.js";
import { gateCommand } from "./gate.js";
import { generateCommand } from "./generate.js";
import { initCommand } from "./init.js";
import { listCommand } from "./list.js";
import { promoteCommand } from "./promote.js";
import { regradeCommand } from "./regrade.js";
import { reportCommand } from "./report.js";
import { resumeCommand } from "./resume.js";
import { reviewCommand } from "./review.js";
import { runCommand } from "./run.js";
import { serveCommand } from "./serve.js";
import { showCommand } from "./show.js";
import { viewCommand } from "./view.js";
import { workerCommand } from "./worker.js";

/** In the order of the help. */
export const COMMANDS: readonly (Command | CommandGroup)[] = [
  // Benchmarking an agent
  runCommand,
  resumeCommand,
  serveCommand,
  workerCommand,
  forkCommand,
  // Gating a release
  gateCommand,
  exploreCommand,
  promoteCommand,
  // Reading results
  reportCommand,
  showCommand,
  viewCommand,
  compareCommand,
  regradeCommand,
  exportCommand,
  budgetsCommand,
  // Measuring the simulated user
  annotateCommands,
  reviewCommand,
  // Domains and tasks
  initCommand,
  listCommand,
  auditCommand,
  generateCommand,
];
