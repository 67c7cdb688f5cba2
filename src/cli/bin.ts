#!/usr/bin/env node
import { warn } from "./command.js";
import { main } from "./main.js";

// A reader such as `head` may leave early.
process.stdout.on("error", () => process.exit());
// Node ignores this signal, so that a limit on file size is an error with a message. Watching a draft would undo that.
process.on("SIGXFSZ", () => {});

// The library's warnings are printed like the commands' own, without Node's process id and hints.
const [printAsNode] = process.listeners("warning");
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name === "Warning") warn(`Warning: ${warning.message}`);
  else printAsNode?.(warning);
});

const status = await main(process.argv.slice(2));
// Idle sockets or a user's module may still hold the event loop open.
process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));
