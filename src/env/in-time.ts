import type { Awaitable } from "../base/awaitable.js";

export const TIMEOUT_SECONDS = 60;

/** Waits for something outside the process, but not for ever. */
export async function inTime<T>(work: () => Awaitable<T>, seconds = TIMEOUT_SECONDS, remedy = ""): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer within ${seconds} s${remedy}`)), seconds * 1000);
  });
  try {
    return await Promise.race([work(), late]);
  } finally {
    clearTimeout(timer);
  }
}
