import { InputError, Interruption, messageOf } from "../../base/errors.js";
import { type Listening, listen } from "../../http/listen.js";

interface App {
  fetch(request: Request): Response | Promise<Response>;
}

/** Where an agent on another machine finds its endpoints. */
export interface McpAddress {
  host: string;
  port: number;
  /** What the agent calls this address, if a tunnel, a proxy or a container stands between. */
  url?: string;
}

/** Between two episodes the port stays open, so that a connection which the agent has kept is not cut. */
const LINGER_MS = 500;

/** One port for all episodes, since a firewall or a tunnel must know it beforehand. */
class Gateway {
  private readonly apps = new Map<string, App>();
  private server: Promise<Listening> | undefined;
  private closing: NodeJS.Timeout | undefined;

  constructor(private readonly address: McpAddress) {}

  async serve(path: string, app: App): Promise<Listening> {
    clearTimeout(this.closing);
    this.apps.set(path, app);
    this.server ??= listen({ fetch: (request) => this.route(request) }, this.address);
    const { url } = await this.server.catch((error: unknown) => {
      this.server = undefined;
      this.apps.delete(path);
      throw refusal(error);
    });
    return { url, close: async () => this.release(path) };
  }

  private route(request: Request): Response | Promise<Response> {
    const app = this.apps.get(new URL(request.url).pathname);
    return app?.fetch(request) ?? new Response("No episode is being played at this path.", { status: 404 });
  }

  private release(path: string): void {
    if (!this.apps.delete(path) || this.apps.size > 0) return;
    this.closing = setTimeout(async () => {
      const { server } = this;
      this.server = undefined;
      await (await server)?.close();
    }, LINGER_MS);
  }
}

function refusal(error: unknown): Error {
  const [cause] = error instanceof InputError ? error.problems : [];
  if (!cause) return new Interruption(messageOf(error));
  const fix = "Give an address of this machine with a free port, such as 0.0.0.0:8765.";
  return new InputError({ field: "agentMcpListen", problem: cause.problem, fix });
}

/** Runs of one process may share a port. */
const gateways = new Map<string, Gateway>();

/** Serves an app at its path on the address, until the result is closed. */
export async function serveAt(address: McpAddress, path: string, app: App): Promise<Listening> {
  const key = `${address.host}:${address.port}`;
  const gateway = gateways.get(key) ?? new Gateway(address);
  gateways.set(key, gateway);
  const { url, close } = await gateway.serve(path, app);
  return { url: address.url?.replace(/\/+$/, "") ?? url, close };
}
