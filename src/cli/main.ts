import { Console } from "node:console";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { parseEnv } from "node:util";
import yargs, { type Argv } from "yargs";
import { InputError, Interruption, messageOf, type Problem } from "../base/errors.js";
import { printable } from "../base/text.js";
import type { Command, CommandGroup } from "./command.js";
import { COMMANDS } from "./commands/index.js";
import { optionsFrom } from "./flags/from-schema.js";
import { flagFor, usageProblem } from "./mistakes.js";

type Flags = Parameters<Command["run"]>[0];
type Choose = (command: Command, flags: Flags) => void;

function register(parser: Argv, entries: readonly (Command | CommandGroup)[], choose: Choose): Argv {
  for (const entry of entries) {
    if ("commands" in entry) {
      parser.command(entry.usage, entry.describe, (inner) => register(inner, entry.commands, choose));
      continue;
    }
    // yargs lays out a command's help before every run, which is slow, so it gets the text only when asked for it.
    const build = (inner: Argv, helpAsked?: boolean) => {
      for (const [name, option] of Object.entries(entry.flags)) {
        const { type, describe, choices } = option;
        const isPositional = new RegExp(`[<[]${name}(\\.\\.)?[>\\]]`).test(entry.usage);
        if (isPositional) inner.positional(name, { type: type === "number" ? type : "string", describe, choices });
        else inner.option(name, { requiresArg: type !== "boolean", hidden: !helpAsked, ...option });
      }
      if (helpAsked) for (const [command, description] of entry.examples ?? []) inner.example(command, description);
    };
    parser.command(entry.usage, entry.describe, build, (flags) => choose(entry, lastValues(entry, flags)));
  }
  return parser.demandCommand(1, "name a command");
}

/** A flag that is given twice takes its last value, so `npm start -- --domain airline` works. */
function lastValues({ flags }: Command, values: Record<string, unknown>): Flags {
  const single = Object.entries(values).map(([name, value]) => [
    name,
    Array.isArray(value) && !flags[name]?.array ? value.at(-1) : value,
  ]);
  return Object.fromEntries(single);
}

/** Variables that are already set win over the file. */
async function loadDotEnv(): Promise<void> {
  if (!statSync(".env", { throwIfNoEntry: false })?.isFile() || !readFileSync(".env", "utf8").trim()) return;
  const { readText } = await import("../input/text.js");
  for (const [name, value] of Object.entries(parseEnv(readText(".env")))) process.env[name] ??= value;
}

/** Runs the command line and returns its exit status. */
export async function main(args: readonly string[]): Promise<number> {
  let chosen: { command: Command; flags: Flags } | undefined;
  const parser = yargs(args)
    .scriptName("tausim")
    .usage("$0 <command>\n\nBenchmark agents against a simulated customer and a real database.")
    .locale("en")
    // The bundle lacks yargs's file of English messages, which rewords only this one of those that we can meet.
    .updateStrings({ "Implications failed:": "Missing dependent arguments:" })
    .version(createRequire(import.meta.url)("tausim/package.json").version)
    .parserConfiguration({ "camel-case-expansion": false, "dot-notation": false, "parse-positional-numbers": false })
    .option("json", { type: "boolean", default: false, describe: "Print the result as one JSON value" })
    .strict()
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .alias("help", "h")
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? new InputError(usageProblem(message, args)) : error;
    });
  try {
    await register(parser, COMMANDS, (command, flags) => {
      chosen = { command, flags };
    }).parseAsync();
    if (!chosen) return 0;
    await loadDotEnv();
    // Standard output is for the result, whatever a user's module logs.
    globalThis.console = new Console(process.stderr);
    const result = await chosen.command.run(chosen.flags, optionsFrom(chosen.command.flags, chosen.flags));
    if (result)
      process.stdout.write(`${chosen.flags.json ? JSON.stringify(result.json, null, 2) : printable(result.text)}\n`);
    return result?.failed ? 1 : 0;
  } catch (error) {
    return explain(error, chosen?.command);
  }
}

const UNBUILT_SQLITE = /Could not locate the bindings file.*better_sqlite3|better_sqlite3\.node.*NODE_MODULE_VERSION/s;

function explain(error: unknown, command: Command | undefined): number {
  const print = (message: string) => process.stderr.write(`${printable(message)}\n`);
  // By its message, since whichever step opens the first database wraps the error as its own.
  if (UNBUILT_SQLITE.test(messageOf(error))) {
    print("tausim: better-sqlite3 has not been built for this version of Node");
    print("  Run `npm rebuild better-sqlite3` where tausim is installed, with its install script allowed.");
    return 1;
  }
  if (error instanceof InputError) {
    const named = (problem: Problem) =>
      problem.file ? problem : { ...problem, field: flagFor(problem.field, command) };
    print(`tausim: ${new InputError(error.problems.map(named)).message}`);
    return 2;
  }
  const isExpected = error instanceof Interruption || !(error instanceof Error) || error.name === "DomainBug";
  print(`tausim: ${isExpected ? messageOf(error) : `unexpected error. Please report it.\n${error.stack}`}`);
  return 1;
}
