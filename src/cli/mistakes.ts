import type { Problem } from "../base/errors.js";
import { suggest } from "../base/suggest.js";
import type { Command } from "./command.js";
import { COMMANDS } from "./commands/index.js";
import { kebab } from "./flags/flag.js";

/** Flags of `tau2 run` that have no twin here, and what to do instead. */
const TAU2_FLAGS = new Map([
  ["task-set-name", "Use --task-split-name, for example with full or small."],
  ["auto-resume", "Use `tausim resume RUN`."],
  ["user-persona", "Use --behaviours, for example with terse."],
  ["max-retries", "Leave it out: requests are retried, and `tausim resume` retries lost episodes."],
  ["workers", "Use --max-concurrency, or `tausim worker` with --redis for more machines."],
  ["auto-review", "Use `tausim review RUN`."],
]);

/** Words the parser's complaint as a problem with a fix. */
export function usageProblem(message: string, args: readonly string[], command: Command | undefined): Problem {
  const entries = COMMANDS.flatMap((entry) =>
    "commands" in entry ? entry.commands.map(({ usage }) => `${entry.usage} ${usage}`) : entry.usage,
  ).map((path) => ({ name: path.replace(/ [<[].*/, ""), path }));
  const entry = entries.find(({ name }) => `${args.join(" ")} `.startsWith(`${name} `));
  const unknown = /^Unknown arguments?: ([^,]+)/.exec(message)?.[1];
  const topic = entry?.name ?? COMMANDS.find(({ usage }) => usage === args[0])?.usage;
  const help = `See \`tausim ${topic ? `${topic} ` : ""}--help\`.`;
  if (unknown && entry && command && args.some((arg) => arg.startsWith(`--${unknown}`))) {
    const guess = suggest(
      `--${unknown}`,
      Object.keys(command.flags).map((name) => `--${name}`),
    );
    return {
      problem: `unknown flag --${unknown}`,
      fix: TAU2_FLAGS.get(unknown) ?? (guess.startsWith("Did") ? guess : help),
    };
  }
  if (unknown && !entry && args[0] === unknown) {
    return {
      problem: `unknown command "${unknown}"`,
      fix: suggest(
        unknown,
        entries.map(({ name }) => name),
      ),
    };
  }
  const given = /^Not enough non-option arguments: got (\d+)/.exec(message)?.[1];
  if (given && entry) {
    const missing = entry.path.match(/<[^>]+>/g)?.slice(Number(given)) ?? [];
    return { problem: `missing ${missing.join(" ")} in \`tausim ${entry.path}\``, fix: help };
  }
  const required = /^Missing required arguments?: (.+)/.exec(message)?.[1];
  if (required) return { problem: `missing ${required.replace(/[\w-]+/g, "--$&")}`, fix: help };
  // A URL whose flag was forgotten may hold a password or a key.
  const problem = message.replace(/(?<=:\/\/)\S+/g, "…").replace(/^[A-Z]/, (letter) => letter.toLowerCase());
  return { problem, fix: help };
}

/** The flag behind a field of the library's options, such as `--num-trials` for `numTrials`. */
export function flagFor(field: string | undefined, command: Command | undefined): string | undefined {
  const path = field?.split(/[.[]/) ?? [];
  const flags = Object.entries(command?.flags ?? {});
  const [name] =
    flags.find(([, { option }]) => option?.every((key, at) => key === path[at])) ??
    flags.find(([other]) => other === kebab(path[0] ?? "")) ??
    [];
  return name ? `--${name}` : field;
}
