// The least that a client can do: serialise each request, post it, and parse the reply. Prints the CPU seconds taken.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";

const [baseUrl, requestsFile = "", repeats, concurrency] = process.argv.slice(2);
const bodies: unknown[] = JSON.parse(readFileSync(requestsFile, "utf8"));
const agent = new Agent({ keepAlive: true });
const options = { method: "POST", agent, headers: { "content-type": "application/json" } };

function post(body: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const call = request(`${baseUrl}/chat/completions`, options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("end", () => {
        if (response.statusCode === 200) resolve(JSON.parse(Buffer.concat(chunks).toString()));
        else reject(new Error(`status ${response.statusCode}`));
      });
    });
    call.on("error", reject).end(JSON.stringify(body));
  });
}

const queue = Array.from({ length: Number(repeats) }, () => bodies)
  .flat()
  .values();
const before = process.cpuUsage();
await Promise.all(
  Array.from({ length: Number(concurrency) }, async () => {
    for (const body of queue) await post(body);
  }),
);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6);
agent.destroy();
