import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { split } from "shlex";
import { InputError } from "../base/errors.js";
import { withSecretsHidden } from "./secrets.js";

export interface CommandLine {
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const SHELL_OPERATOR = /^(\|\|?|&&?|;|<|\d?>>?(&\d|[\w./-]*))$/;
const SCRIPT = /^[^\s-][^\s=]*\.(py|[cm]?[jt]s|rb|sh|php|pl)$/;

/** Where a command was given, and how one is written there, for messages. */
export interface CommandUse {
  field: string;
  example: string;
  inShell: string;
}

const AGENT: CommandUse = { field: "agent", example: '--agent "cmd:python3 agent.py"', inShell: `"cmd:sh -c '…'"` };

const badCommand = ({ field }: CommandUse, problem: string, fix: string) => new InputError({ field, problem, fix });

export function cannotStart(program: string, why: string, use = AGENT): InputError {
  return badCommand(
    use,
    `cannot start ${withSecretsHidden(program)}: ${why}`,
    `Name a program on the PATH or an executable file, as in ${use.example}.`,
  );
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function wordsOf(text: string, use: CommandUse): string[] {
  try {
    return split(text);
  } catch {
    throw badCommand(use, "the command has an unfinished quote or escape", "Close it as you would in a shell.");
  }
}

function refuseUnstartable({ program, args: [first = ""], cwd, env }: CommandLine, use: CommandUse): void {
  if (!existsSync(cwd)) {
    throw badCommand(
      use,
      `the command's folder ${cwd} is gone`,
      "Give --agent again, from the folder where it is now.",
    );
  }
  const folders = program.includes("/") ? [""] : (env.PATH ?? "").split(delimiter);
  // Windows adds extensions of its own, so there the first episode finds out.
  if (process.platform !== "win32" && !folders.some((folder) => isExecutable(resolve(cwd, folder, program)))) {
    throw cannotStart(program, existsSync(resolve(cwd, program)) ? "it is not executable" : "it was not found", use);
  }
  // An interpreter would start, and then fail every episode.
  if (SCRIPT.test(first) && !existsSync(resolve(cwd, first))) {
    throw badCommand(use, `there is no file ${first} in ${cwd}`, "Correct the script's path.");
  }
}

/** Splits a command as a shell would, without running one, and checks that it can be started in `cwd`. */
export function parseCommand(text: string, cwd: string, use = AGENT): CommandLine {
  const words = wordsOf(text, use);
  const at = words.findIndex((word) => !ASSIGNMENT.test(word));
  const [program, ...args] = at < 0 ? [] : words.slice(at);
  if (!program) throw badCommand(use, "the command is empty", `Name one, as in ${use.example}.`);
  const operator = words.find((word) => SHELL_OPERATOR.test(word));
  if (operator) {
    throw badCommand(use, `no shell runs the command, so ${operator} has no effect`, `Write it as ${use.inShell}.`);
  }
  const assigned = Object.fromEntries(words.slice(0, at).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []));
  // Python would hold a reply back in its buffer, which looks like a hang.
  const command = { program, args, cwd, env: { PYTHONUNBUFFERED: "1", ...process.env, ...assigned } };
  refuseUnstartable(command, use);
  return command;
}
