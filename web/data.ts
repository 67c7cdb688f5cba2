import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../src/base/errors.js";

/** A one-file report holds its data, and has no server to ask or to save to. */
export const IS_INLINED = "inlined" in document.documentElement.dataset;

const POLL_MS = 1500;
/** Waiting this many times as long as the last answer took keeps a large run in progress from occupying a core. */
const REST_RATIO = 5;

/** A failed refresh keeps the last value. */
export interface Loaded<T> {
  value?: T;
  /** When the value was asked for, by `performance.now`. */
  askedAt?: number;
  error?: string;
}

export async function request(address: string, init: RequestInit): Promise<Response> {
  const response = await fetch(address, { cache: "no-store", ...init }).catch(() => {
    throw new Error(`The viewer does not answer. Start tausim view again, with --port ${location.port || 80}.`);
  });
  if (response.status >= 400) throw new Error(await response.text());
  return response;
}

function inlined<T>(address: string): Loaded<T> {
  const text = document.getElementById(address)?.textContent;
  return text ? { value: JSON.parse(text) } : { error: "This report does not hold what the link points to." };
}

/** Reports the value at an address, and each change to it while the tab is in view. Returns what stops that. */
function follow<T>(address: string, report: (loaded: Loaded<T>) => void): () => void {
  let isStopped = false;
  let last: Loaded<T> = {};
  let version = "";
  const refresh = async () => {
    const askedAt = performance.now();
    try {
      const response = await request(address, { headers: version ? { "if-none-match": version } : {} });
      if (response.status === 304) return;
      last = { value: await response.json(), askedAt };
      version = response.headers.get("etag") ?? "";
      if (!isStopped) report(last);
    } catch (error) {
      version = "";
      if (!isStopped) report({ ...last, error: messageOf(error) });
    }
  };
  const poll = async () => {
    if (isStopped) return;
    const started = performance.now();
    if (!document.hidden || !version) await refresh();
    setTimeout(poll, Math.max(POLL_MS, REST_RATIO * (performance.now() - started)));
  };
  poll();
  return () => {
    isStopped = true;
  };
}

export function useData<T>(address: string): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { address?: string }>({});
  useEffect(() => {
    const report = (loaded: Loaded<T>) => setState({ ...loaded, address });
    return IS_INLINED ? report(inlined(address)) : follow(address, report);
  }, [address]);
  return state.address === address ? state : {};
}
