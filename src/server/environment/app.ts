import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { methodNotAllowed } from "hono/method-not-allowed";
import { z } from "zod";
import { InputError, Interruption, messageOf } from "../../base/errors.js";
import { isJsonObject, tryParseJson } from "../../base/json.js";
import { isTooDeep, MAX_NESTING } from "../../input/nesting.js";
import { parseWith } from "../../input/parse.js";
import { EpisodeConflict } from "../../run/environment/served-episode.js";
import type { Warn } from "../../run/production.js";
import { guardsFor } from "./access.js";
import { type CatalogueOptions, openCatalogue } from "./catalogue.js";
import { Episodes } from "./episodes.js";
import { openApiDocument } from "./openapi.js";
import { type domainsSchema, forkSchema, IDEMPOTENCY_HEADER, resetSchemaFor, stepSchema } from "./requests.js";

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

function refusalFor(error: Error): HTTPException | undefined {
  if (error instanceof HTTPException) return error;
  if (!(error instanceof InputError)) return undefined;
  return new HTTPException(error instanceof EpisodeConflict ? 409 : 400, { message: error.message });
}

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
  const resetSchema = resetSchemaFor(names);
  const description = openApiDocument(resetSchema, names[0]);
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
    .get("/openapi.json", (context) => context.json(description))
    .get("/domains", (context) => context.json(listing))
    .post("/episodes", async (context) => {
      const asked = await bodyOf(context, resetSchema);
      const { domain, ...choice } = asked;
      const environment = environments.get(domain);
      if (!environment) return context.notFound();
      return Response.json(await episodes.start(keyOf(context), asked, () => environment.reset(choice)));
    })
    .get("/episodes/:id", (context) => Response.json(episodes.find(context.req.param("id")).state))
    .post("/episodes/:id/step", async (context) => {
      const { step, action } = await bodyOf(context, stepSchema);
      return Response.json(await episodes.step(context.req.param("id"), step, action));
    })
    .post("/episodes/:id/fork", async (context) => {
      await bodyOf(context, forkSchema);
      const id = context.req.param("id");
      return Response.json(await episodes.start(keyOf(context), { fork: id }, () => episodes.find(id).fork()));
    })
    .delete("/episodes/:id", async (context) => {
      await episodes.close(context.req.param("id"));
      return context.body(null, 204);
    })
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
