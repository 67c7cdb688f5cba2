import { once } from "node:events";
import { Redis } from "ioredis";
import { codeOf, InputError, Interruption, messageOf } from "../base/errors.js";
import { createScrubber } from "../llm/scrub.js";
import { withExpiringKeys } from "./expiry.js";

const CONNECT_WITHIN_MS = 10_000;
const PASSWORD_VARIABLE = "TAUSIM_REDIS_PASSWORD";

export interface RedisLink {
  /** Reconnects by itself, and holds commands back meanwhile. */
  client: Redis;
  /** Names the server without its password. */
  label: string;
  /** An error's words without the password. */
  quote(error: unknown): string;
}

function clientFor(url: string): Redis {
  const options = { lazyConnect: true, maxRetriesPerRequest: null, password: process.env[PASSWORD_VARIABLE] };
  try {
    if (/^rediss?:\/\/[^/]/.test(url) && /^(\/\d*)?$/.test(new URL(url).pathname)) return new Redis(url, options);
  } catch {
    // The parser's complaint would repeat the URL, with its password.
  }
  throw new InputError({
    field: "redis",
    problem: "is not a Redis URL",
    fix: "Write it like redis://localhost:6379 or rediss://user:password@host:6380/2, with the password percent-encoded.",
  });
}

/** Connects to Redis, or says why that cannot be done. */
export async function connectRedis(url: string): Promise<RedisLink> {
  const client = withExpiringKeys(clientFor(url));
  const scrub = createScrubber([client.options.password ?? ""]);
  const quote = (error: unknown) => scrub.error(messageOf(error) || (codeOf(error) ?? ""));
  const { host, pathname } = new URL(url);
  const label = `Redis at ${host}${pathname.replace(/\/$/, "")}`;
  // Without a listener, ioredis prints each error whole.
  client.on("error", () => {});
  const timeout = AbortSignal.timeout(CONNECT_WITHIN_MS);
  try {
    client.connect().catch(() => {});
    await once(client, "ready", { signal: timeout });
    return { client, label, quote };
  } catch (error) {
    client.disconnect();
    const isOtherServer = error instanceof Error && error.name === "ParserError";
    const cause = timeout.aborted ? "no answer" : isOtherServer ? "another kind of server answers there" : quote(error);
    if (error instanceof Error && error.name === "ReplyError") {
      const fix = `Check the user, password and database in --redis. The password can also be in ${PASSWORD_VARIABLE}.`;
      throw new InputError({ problem: `${label} refused the connection: ${cause}`, fix });
    }
    throw new Interruption(`${label} cannot be reached: ${cause}\n  Start it, or correct --redis.`);
  }
}

/** Runs `work` again and again, never twice at once, until the returned function is called. */
export function repeatedly(ms: number, work: () => Promise<void>, onError: (error: unknown) => void): () => void {
  let busy = false;
  const timer = setInterval(async () => {
    if (busy) return;
    busy = true;
    await work().catch(onError);
    busy = false;
  }, ms);
  return () => clearInterval(timer);
}
