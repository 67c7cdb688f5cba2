export const JSON_LINES = "application/x-ndjson";

/** Answers with a line for each value, as soon as it is ready. None of the promises may reject. */
export function jsonLines(values: readonly Promise<object>[]): Response {
  let ready: object[] = [];
  let left = values.length;
  let isRead = true;
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      const flush = () => {
        if (!isRead) return;
        stream.enqueue(Buffer.from(ready.map((value) => `${JSON.stringify(value)}\n`).join("")));
        left -= ready.length;
        ready = [];
        if (left === 0) stream.close();
      };
      if (left === 0) stream.close();
      // What is ready in one turn of the event loop goes out in one write.
      for (const value of values) void value.then((done) => ready.push(done) === 1 && setImmediate(flush));
    },
    cancel() {
      isRead = false;
    },
  });
  return new Response(body, { headers: { "Content-Type": JSON_LINES } });
}
