#!/usr/bin/env node
import { main } from "./main.js";

// A reader such as `head` may leave early.
process.stdout.on("error", () => process.exit());

const status = await main(process.argv.slice(2));
// Idle sockets or a user's module may still hold the event loop open.
process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));
