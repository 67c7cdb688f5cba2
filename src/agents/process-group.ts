import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { CommandLine } from "./command-line.js";

/** How long a process may take to exit once its input has closed, or to deliver its output once it has exited. */
const GRACE_MS = 1000;

export const orAfterGrace = (event: Promise<unknown>) =>
  Promise.race([event, sleep(GRACE_MS, undefined, { ref: false })]);

export interface ProcessGroup {
  leader: ChildProcessWithoutNullStreams;
  /** Kills the leader and everything that it started. */
  kill(): void;
  /** Lets this process end while the group still runs, which ends the group too. */
  unref(): void;
}

function unref(child: ChildProcess): void {
  child.unref();
  for (const pipe of child.stdio) (pipe as Socket | null)?.unref();
}

/** Starts a program whose descendants do not outlive it, nor this process. Rejects if it cannot be started. */
export async function startGroup({ program, args, cwd, env }: CommandLine): Promise<ProcessGroup> {
  const hasGroups = process.platform !== "win32";
  const leader = spawn(program, args, { cwd, env, detached: hasGroups });
  const { pid } = leader;
  if (pid === undefined) throw (await once(leader, "error"))[0];
  if (!hasGroups) return { leader, kill: () => leader.kill(), unref: () => unref(leader) };

  // No handler runs when this process is killed outright, but its pipes close, and the watchdog is reading one.
  const watchdog = spawn("/bin/sh", ["-c", 'read -r _; kill -s KILL -- "-$0"', String(pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});
  let killed = false;
  const kill = () => {
    // Only once, because the group's number may be given to another afterwards.
    if (killed) return;
    killed = true;
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      // The whole group has exited already.
    }
    watchdog.kill("SIGKILL");
  };
  leader.once("exit", kill);
  return { leader, kill, unref: () => [leader, watchdog].forEach(unref) };
}
