import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { urlToHttpOptions } from "node:url";
import { codeOf, InputError, Interruption, messageOf } from "../base/errors.js";
import { LONGEST_TIMER_MS } from "../llm/abort.js";
import { Fault } from "../llm/fault.js";
import { ModelError } from "../llm/model.js";
import type { Scrubber } from "../llm/scrub.js";
import { type HttpReply, openTransport } from "../llm/transport.js";
import { withSecretsHidden } from "./secrets.js";
import { MAX_REPLY_BYTES, OVERSIZED } from "./supervise.js";
import { excerpt } from "./wire.js";

const TOKEN_VARIABLE = "TAUSIM_AGENT_TOKEN";
/** A stream spends some hundred bytes on each word. */
const MAX_BODY_BYTES = 32 * MAX_REPLY_BYTES;
const BUSY_STATUSES = [429, 502, 503, 504];

const WANTS_FIELD = /^(?=.*\b(?:model|stream)\b)(?=.*(?:requir|missing|must (?:be|provide|specify)|only support))/is;

export function urlOfAgent(address: string): URL {
  if (URL.canParse(address) && /^https?:/i.test(address)) return new URL(address);
  throw new InputError({ field: "agent", problem: "is not a valid URL", fix: "Write it like http://localhost:8000/." });
}

export const ANOTHER_TOKEN = `Put a bearer token that it accepts in ${TOKEN_VARIABLE}.`;

export const unreachable = (shown: string, code: string | undefined): Error =>
  new Interruption(`The agent at ${shown} cannot be reached (${code}). Start it, or correct the URL.`);

export function authorization(url: URL): { authorization?: string } {
  const { auth } = urlToHttpOptions(url);
  if (auth) return { authorization: `Basic ${Buffer.from(auth).toString("base64")}` };
  const token = process.env[TOKEN_VARIABLE]?.trim();
  if (!token) return {};
  if (/^[ -~]+$/.test(token)) return { authorization: `Bearer ${token}` };
  throw new InputError({
    problem: `${TOKEN_VARIABLE} holds a line break or a character that is not ASCII`,
    fix: "Copy the token again.",
  });
}

/** Whether the server that just dropped a connection has stopped listening altogether. */
async function hasGone(url: URL): Promise<boolean> {
  // A dying process closes its sockets one by one.
  await sleep(100);
  const socket = connect(
    Number(url.port) || (url.protocol === "https:" ? 443 : 80),
    url.hostname.replace(/[[\]]/g, ""),
  );
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(1000) });
    return false;
  } catch (error) {
    return codeOf(error) === "ECONNREFUSED";
  } finally {
    socket.destroy();
  }
}

/** Gives the text of the answer. */
export type Poster = (body: string, signal: AbortSignal) => Promise<string>;

/** Posts to an agent's URL. Only what the agent itself did wrong fails an episode. */
export async function posterTo(url: URL, scrub: Scrubber, more: Record<string, string> = {}): Promise<Poster> {
  const shown = withSecretsHidden(url.href);
  // A kept connection can be closed just as it is reused, and a turn is not safe to send twice.
  const headers = { "content-type": "application/json", connection: "close", ...more, ...authorization(url) };
  // The supervisor keeps the time, so the transport's own limit is as long as a timer allows.
  const post = await openTransport(url, headers, LONGEST_TIMER_MS, MAX_BODY_BYTES).catch((error: unknown) => {
    throw new InputError({ problem: messageOf(error), fix: "Correct HTTP_PROXY or HTTPS_PROXY." });
  });
  let hasAnswered = false;
  let underWay = 0;

  async function unanswered(error: unknown): Promise<Error> {
    const code = codeOf(error);
    if (code === "TOO_LARGE") return new Error(OVERSIZED);
    if (new Fault({ code, text: "" }).kind !== "flaky") return unreachable(shown, code);
    const hadCompany = underWay > 1;
    if ((await hasGone(url)) && (hadCompany || underWay > 1)) {
      return new Interruption(
        `The agent at ${shown} went down during several episodes, so none is blamed. Start it again. ` +
          "With --max-concurrency 1, an episode that brings it down fails.",
      );
    }
    return new Error(`the connection closed without a reply (${code ?? messageOf(error)})`);
  }

  function refusal({ status, text }: HttpReply): Error {
    const answer = `HTTP ${status}${text.trim() ? `: ${excerpt(text, scrub)}` : ""}`;
    const stopRun = (fix: string) => new InputError({ field: "agent", problem: `${shown} answered ${answer}`, fix });
    if (status === 401 || status === 403) return stopRun(ANOTHER_TOKEN);
    const isWrongPlace = status < 400 || [404, 405, 407, 501].includes(status);
    if (isWrongPlace && !hasAnswered) return stopRun("Give the whole URL at which the agent takes POST requests.");
    if ([400, 422].includes(status) && !hasAnswered && WANTS_FIELD.test(text)) {
      return stopRun(`Add the fields that it needs, as in --agent-body '{"model": "NAME", "stream": true}'.`);
    }
    return BUSY_STATUSES.includes(status)
      ? new ModelError("outage", `the agent answered ${answer}`)
      : new Error(answer);
  }

  return async (body, signal) => {
    underWay++;
    const reply = await post(Buffer.from(body), signal)
      .catch(async (error: unknown) => Promise.reject(signal.aborted ? error : await unanswered(error)))
      .finally(() => underWay--);
    if (reply.status >= 300) throw refusal(reply);
    hasAnswered = true;
    return reply.text;
  };
}
