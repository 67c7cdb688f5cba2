import { z } from "zod";
import { episodeStateSchema } from "../../run/environment/shapes.js";
import { madeNow } from "../../run/file/header.js";
import { TOKEN_VARIABLE } from "./access.js";
import { domainsSchema, errorSchema, IDEMPOTENCY_HEADER, stepSchema } from "./requests.js";

const GUIDE = `Play a customer-support conversation one action at a time, and get a reward at its end.

1. \`POST /episodes\` with a \`domain\`. The answer's \`observation\` holds your instructions, the conversation so far and your tools.
2. \`POST /episodes/{id}/step\` with the answer's \`step\` and your \`action\`: text, or a message with \`tool_calls\`.
3. Repeat until \`terminated\` or \`truncated\` is true, and read \`reward\`.

In the agent's seat, the customer hangs up when they are done. In the user's seat, your instructions say how to.`;

const REFUSALS = {
  400: "The request is malformed, or names a task that is not served. No turn was used.",
  401: "The token is missing or wrong.",
  403: "The Host or Origin header is not this server's.",
  404: "The episode is unknown, closed or expired.",
  409: "The request conflicts with an earlier one, or the episode is over.",
  413: "The body is too large.",
  429: "Too many episodes are live.",
  503: "A model or the run file is out of order. Nothing changed, so the request can be sent again.",
};

function jsonSchema(schema: z.ZodType): object {
  // The one custom type, a JSON object, describes itself in its metadata.
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

const json = (name: string, example?: object) => ({
  "application/json": { schema: { $ref: `#/components/schemas/${name}` }, example },
});

const refusals = (...statuses: (keyof typeof REFUSALS)[]) =>
  Object.fromEntries(
    [401 as const, 403 as const, ...statuses].map((status) => [
      status,
      { description: REFUSALS[status], content: json("Error") },
    ]),
  );

const parameters = { id: "$response.body#/id" };
const links = Object.fromEntries(["step", "fork", "close"].map((name) => [name, { operationId: name, parameters }]));
const STATE = { 200: { description: "The episode as it now stands.", content: json("Episode"), links } };
const ID = { name: "id", in: "path", required: true, schema: { type: "string" } };
const KEY = {
  name: IDEMPOTENCY_HEADER,
  in: "header",
  description: "A unique text, such as a UUID. A retry that carries it gets the first answer, not a second episode.",
  schema: { type: "string" },
};

function paths(domain: string | undefined): object {
  return {
    "/domains": {
      get: {
        operationId: "listDomains",
        summary: "List what can be played",
        responses: { 200: { description: "The served domains.", content: json("Domains") }, ...refusals() },
      },
    },
    "/episodes": {
      post: {
        operationId: "reset",
        summary: "Reset: start an episode",
        parameters: [KEY],
        requestBody: { content: json("Reset", { domain, seed: 1 }) },
        responses: { ...STATE, ...refusals(400, 409, 413, 429, 503) },
      },
    },
    "/episodes/{id}": {
      parameters: [ID],
      get: { operationId: "getEpisode", summary: "Read an episode", responses: { ...STATE, ...refusals(404) } },
      delete: {
        operationId: "close",
        summary: "Close an episode",
        description: "A live episode is abandoned and not saved. A finished one is already in the run file.",
        responses: { 204: { description: "The episode is gone, or already was." }, ...refusals() },
      },
    },
    "/episodes/{id}/step": {
      parameters: [ID],
      post: {
        operationId: "step",
        summary: "Take an action",
        description: "Sending the latest step again, with the same action, gives the same answer and applies nothing.",
        requestBody: { required: true, content: json("Step", { step: 0, action: "What is your name?" }) },
        responses: { ...STATE, ...refusals(400, 404, 409, 413, 503) },
      },
    },
    "/episodes/{id}/fork": {
      parameters: [ID],
      post: {
        operationId: "fork",
        summary: "Copy a live episode",
        description: "The copy has a new id, the same conversation and `step`, and a database of its own.",
        parameters: [KEY],
        responses: { ...STATE, ...refusals(400, 404, 409, 413, 429) },
      },
    },
  };
}

/** The server's description of itself, from the schemas that check its requests. */
export function openApiDocument(reset: z.ZodType, exampleDomain: string | undefined): object {
  const schemas = {
    Reset: reset,
    Step: stepSchema,
    Episode: episodeStateSchema,
    Domains: domainsSchema,
    Error: errorSchema,
  };
  return {
    openapi: "3.1.0",
    info: { title: "tausim environment", version: madeNow().version, description: GUIDE },
    paths: paths(exampleDomain),
    security: [{}, { token: [] }],
    components: {
      schemas: Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, jsonSchema(schema)])),
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: `Required when the server has ${TOKEN_VARIABLE} set.` },
      },
    },
  };
}
