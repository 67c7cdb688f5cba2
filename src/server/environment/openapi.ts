import type { Hono, MiddlewareHandler } from "hono";
import {
  type ContentWithResolver,
  type DescribeRouteOptions,
  describeRoute,
  openAPIRouteHandler,
  resolver,
} from "hono-openapi";
import type { z } from "zod";
import { VERSION } from "../../base/version.js";
import { episodeStateSchema } from "../../train/shapes.js";
import { TOKEN_VARIABLE } from "./access.js";
import { errorSchema } from "./requests.js";

const GUIDE = `Play a customer-support conversation one action at a time, and get a reward at its end.

1. \`POST /episodes\` with a \`domain\`. The answer's \`observation\` holds your instructions, the conversation so far and your tools.
2. \`POST /episodes/{id}/step\` with the answer's \`step\` and your \`action\`: text, or a message with \`tool_calls\`.
3. Repeat until \`terminated\` or \`truncated\` is true, and read \`reward\`.

In the agent's seat, the customer hangs up when they are done. In the user's seat, your instructions say how to.

To play many episodes at once, send their resets and steps together to \`POST /batch\`.`;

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

/** JSON content, whose schema the document lists under `name`. */
export function json(
  name: string,
  schema: z.ZodType,
  example?: object,
  type = "application/json",
): ContentWithResolver {
  // As input, an answer may gain fields without breaking the clients that check it.
  return {
    [type]: { schema: resolver(schema.meta({ ref: name }), { options: { io: "input" } }), example },
  };
}

const parameters = { id: "$response.body#/id" };
const links = Object.fromEntries(["step", "fork", "close"].map((name) => [name, { operationId: name, parameters }]));
const STATE = {
  200: { description: "The episode as it now stands.", content: json("Episode", episodeStateSchema), links },
};

interface Operation extends DescribeRouteOptions {
  /** Besides 401 and 403, which any route may answer. */
  refusals?: (keyof typeof REFUSALS)[];
}

/** Puts a route in the document. Unless it has `responses`, it answers with the episode. */
export function operation(operationId: string, { refusals = [], responses = STATE, ...rest }: Operation) {
  const content = json("Error", errorSchema);
  const refused = ([401, 403, ...refusals] as const).map((code) => [code, { description: REFUSALS[code], content }]);
  return describeRoute({ operationId, ...rest, responses: { ...responses, ...Object.fromEntries(refused) } });
}

/** Answers with the description of the app's own routes. */
export function openApiDocument(app: Hono): MiddlewareHandler {
  const description = `Required when the server has ${TOKEN_VARIABLE} set.`;
  return openAPIRouteHandler(app, {
    documentation: {
      info: { title: "tausim environment", version: VERSION, description: GUIDE },
      security: [{}, { token: [] }],
      components: { securitySchemes: { token: { type: "http", scheme: "bearer", description } } },
    },
  });
}
