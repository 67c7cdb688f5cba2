import { type Context, Hono, type MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { methodNotAllowed } from "hono/method-not-allowed";
import { describeRoute } from "hono-openapi";
import { z } from "zod";
import { InputError, Interruption, messageOf } from "../../base/errors.js";
import { isJsonObject, type JsonObject, tryParseJson } from "../../base/json.js";
import { isTooDeep, MAX_NESTING } from "../../input/nesting.js";
import { parseWith } from "../../input/parse.js";
import type { Warn } from "../../run/plan.js";
import type { Moment } from "../../train/moment.js";
import { EpisodeConflict } from "../../train/served-episode.js";
import { guardsFor, sizeLimit } from "./access.js";
import { type CatalogueOptions, openCatalogue } from "./catalogue.js";
import { Episodes } from "./episodes.js";
import { inTurn } from "./in-turn.js";
import { JSON_LINES, jsonLines } from "./json-lines.js";
import { json, openApiDocument, operation } from "./openapi.js";
import {
  batchOf,
  domainsSchema,
  forkSchema,
  IDEMPOTENCY_HEADER,
  type Item,
  itemSchemaFor,
  KEY_DESCRIPTION,
  resetSchemaFor,
  resultSchema,
  stepSchema,
} from "./requests.js";

const serverSchema = z.object({
  host: z.string().default("127.0.0.1"),
  token: z.string().optional(),
  maxEpisodes: z.int().positive().default(1000),
  maxBodyBytes: z.int().positive().default(1_000_000),
  // A timer cannot wait much longer.
  idleSeconds: z.number().positive().max(2_000_000).default(1800),
});

export type ServerOptions = z.input<typeof serverSchema>;

export interface EnvironmentApp {
  fetch(request: Request): Response | Promise<Response>;
  /** Abandons the live episodes, and gives the paths of the run files that were made. */
  close(): Promise<string[]>;
}

async function bodyOf({ req }: Context): Promise<JsonObject> {
  const body = tryParseJson((await req.text()).trim() || "{}");
  if (!isJsonObject(body))
    throw new InputError({ problem: "the body is not a JSON object", fix: "/openapi.json has an example." });
  return body;
}

function checked<Schema extends z.ZodType>(schema: Schema, request: unknown): z.output<Schema> {
  if (isTooDeep(request))
    throw new InputError({ problem: `the request is nested more than ${MAX_NESTING} levels deep`, fix: "Flatten it." });
  return parseWith(schema, request, {});
}

/** Describes a route's body and checks it, with one schema. */
function takes<Schema extends z.ZodType>(name: string, schema: Schema, example: z.input<Schema> & object) {
  const check: MiddlewareHandler<{ Variables: { body: z.output<Schema> } }> = async (context, next) => {
    context.set("body", checked(schema, await bodyOf(context)));
    await next();
  };
  const required = !schema.safeParse({}).success;
  return [describeRoute({ requestBody: { required, content: json(name, schema, example) } }), check] as const;
}

function refusalFor(error: unknown, log: (error: unknown) => void) {
  if (error instanceof HTTPException) return { status: error.status, error: error.message };
  if (error instanceof InputError)
    return { status: error instanceof EpisodeConflict ? 409 : 400, error: error.message } as const;
  // The cause may quote the task, so only the server's own output shows it.
  log(error);
  const what = error instanceof Interruption ? "A model or the run file is out of order" : "The server failed";
  const status = error instanceof Interruption ? 503 : 500;
  return { status, error: `${what}. The output of tausim serve has the cause.` } as const;
}

const whole = async (moment: Promise<Moment>) => Response.json((await moment).state());

const ANY_BATCH = batchOf(z.unknown());

const KEY = {
  name: IDEMPOTENCY_HEADER,
  in: "header",
  description: KEY_DESCRIPTION,
  schema: { type: "string" },
} as const;

const wrongMethod = (context: Context, methods: string[]) =>
  context.json({ error: `This route takes ${methods.join(", ")}.` }, 405, { Allow: methods.join(", ") });

/** The HTTP face of the environments. It listens nowhere: `host` only decides what a request must prove. */
export async function environmentApp(
  server: ServerOptions,
  options: CatalogueOptions,
  warn: Warn,
): Promise<EnvironmentApp> {
  const { host, token, maxBodyBytes, ...limits } = parseWith(serverSchema, server, {});
  const guards = guardsFor(host, token);
  const environments = await openCatalogue(options, warn);
  const log = (error: unknown) =>
    warn(error instanceof Error && !(error instanceof Interruption) ? String(error.stack) : messageOf(error));
  const episodes = new Episodes(limits, log);
  const names = [...environments.keys()];
  const listing: z.output<typeof domainsSchema> = {
    seat: options.seat ?? "agent",
    domains: [...environments.values()].map(({ domain, taskCount }) => ({ name: domain, taskCount })),
  };
  const keyOf = ({ req }: Context) => req.header(IDEMPOTENCY_HEADER) || undefined;
  const itemSchema = itemSchemaFor(names);

  function play(item: Exclude<Item, { op: "close" }>): Promise<Moment> {
    if (item.op === "step") return episodes.step(item.id, item.step, item.action);
    if (item.op === "fork") return episodes.fork(item.key, item.id);
    const { op: _, key, domain, ...choice } = item;
    const environment = environments.get(domain);
    if (!environment) throw new HTTPException(404, { message: `${domain} is not served.` });
    return episodes.start(key, { domain, ...choice }, () => environment.reset(choice));
  }

  /** An item is checked here and not with its batch, so that a bad one is refused alone. */
  async function resultOf(given: unknown, index: number): Promise<object> {
    try {
      const item = checked(itemSchema, given);
      if (item.op !== "close") return { index, status: 200, episode: (await play(item)).update };
      await episodes.close(item.id);
      return { index, status: 204 };
    } catch (error) {
      return { index, ...refusalFor(error, log) };
    }
  }

  const app = new Hono();
  app
    .use(...guards, sizeLimit(maxBodyBytes))
    .use(methodNotAllowed({ app, onMethodNotAllowed: wrongMethod }))
    .get("/openapi.json", openApiDocument(app))
    .get(
      "/domains",
      operation("listDomains", {
        summary: "List what can be played",
        responses: { 200: { description: "The served domains.", content: json("Domains", domainsSchema) } },
      }),
      (context) => context.json(listing),
    )
    .post(
      "/episodes",
      operation("reset", {
        summary: "Reset: start an episode",
        parameters: [KEY],
        refusals: [400, 409, 413, 429, 503],
      }),
      ...takes("Reset", resetSchemaFor(names), { domain: names[0], seed: 1 }),
      (context) => whole(play({ op: "reset", key: keyOf(context), ...context.var.body })),
    )
    .get("/episodes/:id", operation("getEpisode", { summary: "Read an episode", refusals: [404] }), (context) =>
      Response.json(episodes.find(context.req.param("id")).state()),
    )
    .post(
      "/episodes/:id/step",
      operation("step", {
        summary: "Take an action",
        description: "Sending the latest step again, with the same action, gives the same answer and applies nothing.",
        refusals: [400, 404, 409, 413, 503],
      }),
      ...takes("Step", stepSchema, { step: 0, action: "What is your name?" }),
      (context) => whole(play({ op: "step", id: context.req.param("id"), ...context.var.body })),
    )
    .post(
      "/episodes/:id/fork",
      operation("fork", {
        summary: "Copy a live episode",
        description: "The copy has a new id, the same conversation and `step`, and a database of its own.",
        parameters: [KEY],
        refusals: [400, 404, 409, 413, 429],
      }),
      async (context) => {
        checked(forkSchema, await bodyOf(context));
        return whole(play({ op: "fork", id: context.req.param("id"), key: keyOf(context) }));
      },
    )
    .delete(
      "/episodes/:id",
      operation("close", {
        summary: "Close an episode",
        description: "A live episode is abandoned and not saved. A finished one is already in the run file.",
        responses: { 204: { description: "The episode is gone, or already was." } },
      }),
      async (context) => {
        await episodes.close(context.req.param("id"));
        return context.body(null, 204);
      },
    )
    .post(
      "/batch",
      operation("batch", {
        summary: "Reset, step, fork and close many episodes",
        description:
          "The items start in order and run side by side. Each gets its own result or error, and is as safe to send " +
          "again as on its own route.",
        requestBody: {
          required: true,
          content: json("Batch", batchOf(itemSchema), { items: [1, 2].map((seed) => ({ op: "reset", seed })) }),
        },
        responses: {
          200: {
            description: "One line of JSON for each item, sent as soon as it is ready, and so in any order.",
            content: json("Result", resultSchema, undefined, JSON_LINES),
          },
        },
        refusals: [400, 413],
      }),
      async (context) => {
        const { items } = parseWith(ANY_BATCH, await bodyOf(context), {});
        return jsonLines(inTurn(items.map((item, index) => () => resultOf(item, index))));
      },
    )
    .notFound((context) => context.json({ error: "There is no such route. /openapi.json lists them." }, 404))
    .onError((thrown, context) => {
      const { status, error } = refusalFor(thrown, log);
      return context.json({ error }, status);
    });

  return {
    fetch: app.fetch,
    async close() {
      await Promise.all([...environments.values()].map((environment) => environment.close()));
      return [...environments.values()].flatMap(({ run }) => run ?? []);
    },
  };
}
