import { Console } from "node:console";
import { statSync } from "node:fs";
import yargs, { type Argv } from "yargs";
import { leftOpen } from "../base/cleanup.js";
import { InputError, Interruption, messageOf, type Problem } from "../base/errors.js";
import { printable } from "../base/text.js";
import { VERSION } from "../base/version.js";
import { type Command, printWarning, warn } from "./command.js";
import { COMMANDS, type Entry, type Group } from "./commands/index.js";
import { invocationOf, repeatedFlags } from "./flags/values.js";
import { flagFor, usageProblem } from "./mistakes.js";

/** What the parser has found so far. */
interface Chosen {
  /** A file of options may hold what is otherwise a required flag. */
  hasConfig: boolean;
  command?: Command;
  values?: Record<string, unknown>;
}

function register(parser: Argv, entries: readonly (Entry | Group)[], chosen: Chosen): Argv {
  for (const entry of entries) {
    if ("commands" in entry) {
      parser.command(entry.usage, entry.describe, (inner) => register(inner, entry.commands, chosen));
      continue;
    }
    // yargs lays out a command's help before every run, which is slow, so it gets the text only when asked for it.
    const build = async (inner: Argv, helpAsked?: boolean) => {
      chosen.command = (await entry.load()).default;
      const { flags, examples = [] } = chosen.command;
      for (const [name, option] of Object.entries(flags)) {
        const { type, describe, choices } = option;
        const isPositional = new RegExp(`[<[]${name}(\\.\\.)?[>\\]]`).test(entry.usage);
        if (isPositional) inner.positional(name, { type: type === "number" ? type : "string", describe, choices });
        else {
          inner.option(name, {
            requiresArg: type !== "boolean",
            hidden: !helpAsked,
            ...option,
            ...(chosen.hasConfig && option.option && { demandOption: false }),
            // The parser counts a number that is given again as 1, so that `--seed 5 --seed 1` would be 6.
            ...(type === "number" && !helpAsked && { type: "string" }),
          });
        }
      }
      if (helpAsked) for (const [command, description] of examples) inner.example(command, description);
    };
    parser.command(entry.usage, entry.describe, build, (values) => {
      chosen.values = values;
    });
  }
  return parser.demandCommand(1, "name a command");
}

/** Variables that are already set win over the file. */
async function loadDotEnv(): Promise<void> {
  if (!statSync(".env", { throwIfNoEntry: false })?.isFile()) return;
  // Node 20's own parser drops the line after an indented comment.
  const [{ readText }, { default: dotenv }] = await Promise.all([import("../input/text.js"), import("dotenv")]);
  const variables = dotenv.parse(readText(".env", { mayBeEmpty: true }));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

/** Runs the command line and returns its exit status. */
export async function main(args: readonly string[]): Promise<number> {
  const chosen: Chosen = { hasConfig: args.some((arg) => /^--config(=|$)/.test(arg)) };
  const refuse = (message: string | undefined, error: Error) => {
    throw message ? new InputError(usageProblem(message, args, chosen.command)) : error;
  };
  const parser = yargs(args)
    .scriptName("tausim")
    .usage("$0 <command>\n\nBenchmark agents against a simulated customer and a real database.")
    .locale("en")
    // The bundle lacks yargs's file of English messages, which rewords only this one of those that we can meet.
    .updateStrings({ "Implications failed:": "Missing dependent arguments:" })
    .version(VERSION)
    .parserConfiguration({ "camel-case-expansion": false, "dot-notation": false, "parse-positional-numbers": false })
    .option("json", { type: "boolean", default: false, describe: "Print the result as one JSON value" })
    .strict()
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .alias("help", "h")
    .exitProcess(false)
    .fail(refuse);
  try {
    await register(parser, COMMANDS, chosen)
      .parseAsync()
      // After a builder that waits, yargs throws some of its complaints past `fail`.
      .catch((error: Error) => refuse(error.name === "YError" ? error.message : undefined, error));
    const { command, values } = chosen;
    if (!command || !values) return 0;
    for (const name of repeatedFlags(command.flags, args))
      printWarning(`--${name} is given more than once. The last counts.`);
    const { flags, options } = await invocationOf(command.flags, values);
    await loadDotEnv();
    // Standard output is for the result, whatever a user's module logs.
    globalThis.console = new Console(process.stderr);
    const result = await command.run(flags, options);
    if (result) process.stdout.write(`${printable(flags.json ? JSON.stringify(result.json, null, 2) : result.text)}\n`);
    return result?.failed ? 1 : 0;
  } catch (error) {
    return explain(error, chosen.command);
  } finally {
    await Promise.all([...leftOpen].map((open) => open.close()));
  }
}

const UNBUILT_SQLITE = /Could not locate the bindings file.*better_sqlite3|better_sqlite3\.node.*NODE_MODULE_VERSION/s;

function explain(error: unknown, command: Command | undefined): number {
  // By its message, since whichever step opens the first database wraps the error as its own.
  if (UNBUILT_SQLITE.test(messageOf(error))) {
    warn("tausim: better-sqlite3 has not been built for this version of Node");
    warn("  Run `npm rebuild better-sqlite3` where tausim is installed, with its install script allowed.");
    return 1;
  }
  if (error instanceof InputError) {
    const named = (problem: Problem) =>
      problem.file ? problem : { ...problem, field: flagFor(problem.field, command) };
    warn(`tausim: ${new InputError(error.problems.map(named)).message}`);
    return 2;
  }
  const isExpected = error instanceof Interruption || !(error instanceof Error) || error.name === "DomainBug";
  warn(`tausim: ${isExpected ? messageOf(error) : `unexpected error. Please report it.\n${error.stack}`}`);
  return 1;
}
