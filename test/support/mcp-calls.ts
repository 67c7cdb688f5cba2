/** Recalls parcel P1 at an MCP endpoint, as an agent in another process would. */
export function recallAt(url: unknown, token?: unknown): Promise<Response> {
  const params = { name: "recall", arguments: { id: "P1" } };
  return fetch(String(url), {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...(token !== undefined && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
}
