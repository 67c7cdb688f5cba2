import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { methodNotAllowed } from "hono/method-not-allowed";
import { describeRoute } from "hono-openapi";
import { z } from "zod";
import { InputError, Interruption, messageOf } from "../../base/errors.js";
import { isJsonObject, tryParseJson } from "../../base/json.js";
import { isTooDeep, MAX_NESTING } from "../../input/nesting.js";
import { parseWith } from "../../input/parse.js";
import type { Warn } from "../../run/plan.js";
import { EpisodeConflict } from "../../train/served-episode.js";
import { guardsFor } from "./access.js";
import { type CatalogueOptions, openCatalogue } from "./catalogue.js";
import { Episodes } from "./episodes.js";
import { json, openApiDocument, operation } from "./openapi.js";
import { domainsSchema, forkSchema, IDEMPOTENCY_HEADER, resetSchemaFor, stepSchema } from "./requests.js";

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

async function bodyOf<Schema extends z.ZodType>({ req }: Context, schema: Schema): Promise<z.output<Schema>> {
  const body = tryParseJson((await req.text()).trim() || "{}");
  if (!isJsonObject(body))
    throw new InputError({ problem: "the body is not a JSON object", fix: "/openapi.json has an example." });
  if (isTooDeep(body))
    throw new InputError({ problem: `the body is nested more than ${MAX_NESTING} levels deep`, fix: "Flatten it." });
  return parseWith(schema, body, {});
}

/** Describes a route's body and checks it, with one schema. */
function takes<Schema extends z.ZodType>(name: string, schema: Schema, example: z.input<Schema> & object) {
  const check: MiddlewareHandler<{ Variables: { body: z.output<Schema> } }> = async (context, next) => {
    context.set("body", await bodyOf(context, schema));
    await next();
  };
  const required = !schema.safeParse({}).success;
  return [describeRoute({ requestBody: { required, content: json(name, schema, example) } }), check] as const;
}

function refusalFor(error: Error): HTTPException | undefined {
  if (error instanceof HTTPException) return error;
  if (!(error instanceof InputError)) return undefined;
  return new HTTPException(error instanceof EpisodeConflict ? 409 : 400, { message: error.message });
}

const KEY = {
  name: IDEMPOTENCY_HEADER,
  in: "header",
  description: "A unique text, such as a UUID. A retry that carries it gets the first answer, not a second episode.",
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
  const tooLarge = `The body is larger than ${maxBodyBytes} bytes. Send less, or raise --max-body-bytes.`;

  const app = new Hono();
  app
    .use(...guards, bodyLimit({ maxSize: maxBodyBytes, onError: (context) => context.json({ error: tooLarge }, 413) }))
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
      async (context) => {
        const asked = context.var.body;
        const { domain, ...choice } = asked;
        const environment = environments.get(domain);
        if (!environment) return context.notFound();
        return Response.json(await episodes.start(keyOf(context), asked, () => environment.reset(choice)));
      },
    )
    .get("/episodes/:id", operation("getEpisode", { summary: "Read an episode", refusals: [404] }), (context) =>
      Response.json(episodes.find(context.req.param("id")).state),
    )
    .post(
      "/episodes/:id/step",
      operation("step", {
        summary: "Take an action",
        description: "Sending the latest step again, with the same action, gives the same answer and applies nothing.",
        refusals: [400, 404, 409, 413, 503],
      }),
      ...takes("Step", stepSchema, { step: 0, action: "What is your name?" }),
      async (context) => {
        const { step, action } = context.var.body;
        return Response.json(await episodes.step(context.req.param("id"), step, action));
      },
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
        await bodyOf(context, forkSchema);
        const id = context.req.param("id");
        return Response.json(await episodes.start(keyOf(context), { fork: id }, () => episodes.find(id).fork()));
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
    .notFound((context) => context.json({ error: "There is no such route. /openapi.json lists them." }, 404))
    .onError((error, context) => {
      const refusal = refusalFor(error);
      if (refusal) return context.json({ error: refusal.message }, refusal.status);
      // The cause may quote the task, so only the server's own output shows it.
      log(error);
      const what = error instanceof Interruption ? "A model or the run file is out of order" : "The server failed";
      const status = error instanceof Interruption ? 503 : 500;
      return context.json({ error: `${what}. The output of tausim serve has the cause.` }, status);
    });

  return {
    fetch: app.fetch,
    async close() {
      await Promise.all([...environments.values()].map((environment) => environment.close()));
      return [...environments.values()].flatMap(({ run }) => run ?? []);
    },
  };
}
