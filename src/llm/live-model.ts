import { addUsage, NO_USAGE, type Usage } from "../base/usage.js";
import type { Api } from "./api.js";
import { requestBody } from "./body.js";
import type { Connection } from "./connection.js";
import { adapt, type Dialect, withLimitNamed } from "./dialect.js";
import { type Endpoint, endpointAt } from "./endpoint.js";
import { describeTarget, explain, quote, TOOL_FLAGS } from "./explain.js";
import { type Fault, isOverload } from "./fault.js";
import { type ChatRequest, type Completion, type Model, ModelError } from "./model.js";
import { costAt, type Tariff } from "./prices.js";
import { tidy } from "./reply.js";
import { withRetries } from "./retry.js";
import type { ModelSettings } from "./settings.js";
import { fromStrictCall } from "./strict.js";
import type { Target } from "./target.js";
import { calledInText } from "./text-calls.js";
import { lacksTools, TruncationWatch } from "./truncation.js";

/** At temperature 0 the same prompt would give the same empty reply, so each further call adds one of these. */
const REMINDERS = [
  "Your reply must not be empty: write a message or call a tool.",
  "Your last two replies were empty. Answer now, with a message or a tool call.",
];
const LONG_WAIT_MS = 60_000;
const NOTICEABLE_WAIT_MS = 5000;

/** What has been loaded for a target. */
export interface Service {
  api: Api;
  connection: Connection;
  listPrice: Tariff | undefined;
}

/** A model behind one of the APIs. */
export class LiveModel implements Model {
  readonly name: string;
  readonly priced: boolean;
  private readonly endpoint: Endpoint;
  private readonly truncation = new TruncationWatch();
  private readonly warned = new Set<string>();
  private dialect: Dialect;
  private answered = false;
  private hasCalled = false;

  constructor(
    private readonly target: Target,
    private readonly settings: ModelSettings,
    private readonly warn: (message: string) => void,
    private readonly service: Service,
  ) {
    const { provider, official } = target;
    const { api, listPrice } = service;
    this.name = settings.model;
    this.priced = Boolean(settings.price ?? listPrice ?? provider?.reportsCost);
    this.endpoint = endpointAt(target.baseUrl);
    if (settings.requestsPerMinute) this.endpoint.limitRate(settings.requestsPerMinute);
    // "openai/" with another URL means any compatible server, which may know only the older name.
    const limitName = official || provider?.name !== "openai" ? provider?.limitArgument : undefined;
    const args = api.arguments(limitName ? withLimitNamed(target.args, limitName) : target.args, target.model);
    const dropped = api.lacks?.filter((name) => name in args) ?? [];
    this.dialect = { args: { ...(target.stream && api.streamed), ...args }, dropped, template: api.template ?? {} };
    for (const name of dropped) this.warnOnce(`is not sent "${name}", which its API lacks.`);
    for (const name of [...Object.keys(args), ...(settings.strictTools ? ["strict"] : [])]) this.warnIfIgnored(name);
  }

  async complete(request: ChatRequest): Promise<Completion> {
    if (request.toolChoice === "required") this.warnIfIgnored("tool_choice");
    let spent = NO_USAGE;
    let asked = request;
    const notes: string[] = [];
    for (let call = 0; ; call++) {
      const reply = await this.sample(asked, spent);
      spent = addUsage(spent, reply.usage);
      if (reply.content !== null || reply.toolCalls.length > 0) {
        return { ...reply, notes: [...notes, ...reply.notes, ...this.notesOnRequest(asked, reply)], usage: spent };
      }
      const why = reply.notes.map((note) => ` (${note})`).join("");
      const reminder = (this.service.api.reminders ?? REMINDERS)[call];
      if (!reminder) {
        const replies = call === 0 ? "an empty reply" : `${call + 1} empty replies in a row`;
        const message = `The ${this.target.role} model ${this.name} gave ${replies}${why}.`;
        throw new ModelError("empty_reply", message, spent);
      }
      notes.push(`resampled: a reply was empty${why}`);
      if (this.target.args.temperature === 0) asked = { ...request, system: `${request.system}\n\n${reminder}` };
    }
  }

  /** One reply, which may be empty. */
  private async sample(request: ChatRequest, spent: Usage): Promise<Completion> {
    const { signal, tools = [] } = request;
    const { api, connection } = this.service;
    for (;;) {
      const { dialect } = this;
      const body = requestBody(request, api, dialect, { ...this.settings, model: this.target.model });
      const attempt = async () => api.read(await connection(body, signal));
      const outcome = await withRetries(attempt, { endpoint: this.endpoint, signal, onWait: this.onWait });
      if ("value" in outcome) {
        const reply = (api.tidy ?? tidy)(outcome.value, request.messages);
        if (this.settings.strictTools) reply.toolCalls = reply.toolCalls.map((call) => fromStrictCall(call, tools));
        reply.usage.cost = this.costOf(reply.usage);
        return reply;
      }
      const { fault, endpointIsDead } = outcome;
      if (fault.kind === "unparsed_reply") {
        const notes = [`the server could not parse the model's reply: ${quote(fault, this.target)}`];
        const usage = { ...NO_USAGE, calls: 1, uncountedCalls: 1, cost: this.priced ? 0 : null };
        return { content: null, toolCalls: [], notes, usage };
      }
      const adapted = adapt(dialect, fault);
      if (!adapted) throw explain(fault, this.target, endpointIsDead, spent);
      // Another request may have learnt the same lesson, or more, in the meantime.
      if (dialect !== this.dialect) continue;
      this.dialect = adapted;
      this.warnOnce(
        `objected to the form of a request, so requests are adapted from now on: ${quote(fault, this.target)}`,
      );
    }
  }

  private costOf(usage: Usage): number | null {
    const { price } = this.settings;
    if (price?.input === 0 && price.output === 0) return costAt(price, usage);
    if (usage.uncountedCalls) return usage.cost;
    return price ? costAt(price, usage) : (usage.cost ?? this.service.listPrice?.(usage) ?? null);
  }

  private notesOnRequest(request: ChatRequest, { content, usage, toolCalls }: Completion): string[] {
    const notes = this.dialect.dropped.map((name) => `dropped argument: ${name}`);
    if (!this.answered && toolCalls.length === 0 && lacksTools(request, usage.inputTokens)) {
      this.warnOnce(
        `seems not to be shown its tools: ${usage.inputTokens} prompt tokens are too few to hold them. ` +
          "Start the server with a chat template that has tools (--chat-template-file for llama.cpp).",
      );
    }
    this.answered = true;
    this.hasCalled ||= toolCalls.length > 0;
    const meant = toolCalls.length === 0 && content && request.tools?.length && calledInText(content, request.tools);
    if (meant) notes.push(`unparsed call: the reply calls ${meant} in plain text`);
    if (meant && !this.hasCalled) {
      this.warnOnce(
        "wrote a tool call as plain text, so no tool ran. Its server probably has no parser for this model's calls, " +
          `and then every score is too low. ${TOOL_FLAGS}.`,
      );
    }
    if (this.truncation.stalled(request, usage.inputTokens)) {
      notes.push(`context: the prompt did not grow past ${usage.inputTokens} tokens`);
      this.warnOnce(
        "seems to drop old messages: the conversation grew and the prompt did not. " +
          "Raise the context size on the server (OLLAMA_CONTEXT_LENGTH for Ollama).",
      );
    }
    return notes;
  }

  private readonly onWait = (ms: number, { symptoms }: Fault): void => {
    if (ms >= LONG_WAIT_MS) this.warnOnce(`asks for a pause of about ${Math.round(ms / 60_000)} min. Waiting.`);
    else if (ms >= NOTICEABLE_WAIT_MS && isOverload(symptoms)) this.warnOnce("is overloaded. Waiting up to 5 min.");
  };

  private warnIfIgnored(argument: string): void {
    if (this.target.api !== "messages" && this.target.provider?.ignores?.includes(argument))
      this.warnOnce(`accepts "${argument}" and does not apply it.`);
  }

  private warnOnce(statement: string): void {
    if (this.warned.has(statement)) return;
    this.warned.add(statement);
    this.warn(`${describeTarget(this.target)} ${statement}`);
  }
}
