import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Reply, RequestedCall, View } from "../../env/participant.js";
import type { OwnAgent } from "../supervise.js";
import { type CallResult, type Endpoint, openEndpoint } from "./endpoint.js";
import type { McpAddress } from "./gateway.js";

const OUT_OF_TURN: CallResult = { content: "Error: it is not your turn, so the call was not run.", error: true };
const OVER: CallResult = { content: "Error: the episode has ended or is paused.", error: true };
/** Time for the last answers to leave before their connections are dropped. */
const FLUSH_MS = 50;

interface WaitingCall {
  call: RequestedCall;
  resolve(result: CallResult): void;
}

/**
 * Turns one episode's MCP calls into ordinary replies. The agent's turn runs on in the background while the
 * conversation loop is handed its calls one at a time, in order of arrival, and then its final reply.
 */
class Bridge {
  private readonly endpoint: Promise<Endpoint>;
  /** The first is the one that the loop is running, once `handedOver` is set. */
  private readonly waiting: WaitingCall[] = [];
  private handedOver = false;
  private turn: Promise<Reply> | undefined;
  private refusal: CallResult | undefined = OUT_OF_TURN;
  private readonly events = new EventEmitter();

  constructor(
    private readonly agent: OwnAgent,
    { tools }: View,
    address: McpAddress | undefined,
  ) {
    this.endpoint = openEndpoint(tools, (call) => this.enqueue(call), address);
  }

  async respond(view: View): Promise<Reply> {
    const last = view.messages.at(-1);
    if (this.handedOver && last?.role === "tool") this.waiting.shift()?.resolve(last);
    this.turn ??= this.startTurn(view);
    while (this.waiting.length === 0 && !this.refusal) await once(this.events, "change");
    const [next] = this.waiting;
    this.handedOver = next !== undefined;
    if (next) return { toolCalls: [next.call] };
    const { turn } = this;
    this.turn = undefined;
    return turn;
  }

  async close(): Promise<void> {
    this.refusal = OVER;
    const unanswered = this.waiting.splice(0);
    for (const { resolve } of unanswered) resolve(OVER);
    if (unanswered.length > 0) await sleep(FLUSH_MS);
    const endpoint = await this.endpoint.catch(() => undefined);
    await endpoint?.close();
  }

  private startTurn(view: View): Promise<Reply> {
    this.refusal = undefined;
    const turn = this.endpoint.then(({ url, token }) => {
      view.signal.throwIfAborted();
      return this.agent.respond({ ...view, mcpUrl: url, mcpToken: token });
    });
    const finish = () => {
      this.refusal ??= OUT_OF_TURN;
      this.events.emit("change");
    };
    turn.then(finish, finish);
    return turn;
  }

  private async enqueue(call: RequestedCall): Promise<CallResult> {
    if (this.refusal) return this.refusal;
    return new Promise((resolve) => {
      this.waiting.push({ call, resolve });
      this.events.emit("change");
    });
  }
}

/** Gives the agent an MCP endpoint for each episode. What it calls there is played like any other tool call. */
export function withMcp(agent: OwnAgent, address?: McpAddress): OwnAgent {
  const bridges = new Map<string, Bridge>();
  return {
    ...agent,
    respond(view) {
      const bridge = bridges.get(view.episodeId) ?? new Bridge(agent, view, address);
      bridges.set(view.episodeId, bridge);
      return bridge.respond(view);
    },
    async end(episodeId) {
      const bridge = bridges.get(episodeId);
      bridges.delete(episodeId);
      await bridge?.close();
      await agent.end?.(episodeId);
    },
  };
}
