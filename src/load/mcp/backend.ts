import { oncePer } from "../../base/once.js";
import type { Backend, BackendPlace } from "../../env/backend.js";
import type { McpOptions } from "./options.js";

/**
 * An MCP server as a domain's backend. Beside its own tools it needs two that no participant sees: `reset`, which goes
 * back to the starting data, and `snapshot`, which returns the whole state as JSON.
 *
 * @example
 * export default defineDomain({
 *   name: "shop",
 *   backend: mcpBackend({ command: "python3 server.py" }),
 *   policy: { file: "policy.md" },
 *   tasks: "tasks.yaml",
 * });
 */
export function mcpBackend(options: McpOptions): Backend {
  const serverAt = oncePer(
    async ({ folder }: BackendPlace) => new (await import("./server.js")).McpServer(options, folder),
  );
  return {
    // Even a process of its own may be in front of a database that it shares, and only its author knows.
    isolated: options?.isolated ?? false,
    timeoutSeconds: options?.timeoutSeconds,
    tools: async (place) => (await serverAt(place)).tools(),
    open: async (place) => (await serverAt(place)).open(),
    close: async (place) => (await serverAt(place)).close(),
  };
}
