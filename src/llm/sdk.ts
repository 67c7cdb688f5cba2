import type { Target } from "./target.js";

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** What every SDK is given. The transport keeps the deadline, and there is one layer of retries above it. */
export interface SdkOptions {
  baseURL: string;
  apiKey: string;
  defaultQuery: Record<string, string>;
  defaultHeaders: Record<string, string | null>;
  fetch: Fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: "off";
}

/** A provider's SDK, as far as it is used. Each is loaded by the API that needs it. */
export interface Sdk {
  /** The headers that this API's servers expect. A null removes one that the SDK would add. */
  headers(target: Target): Record<string, string | null>;
  /** Those that the SDK adds from the environment, and that this target may see. */
  accountHeaders?(target: Target): string[];
  client(options: SdkOptions): {
    post(path: string, request: { body: Buffer; signal: AbortSignal }): { asResponse(): Promise<Response> };
  };
}
