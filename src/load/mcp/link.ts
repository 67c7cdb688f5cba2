import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Scrubber } from "../../llm/scrub.js";

/** One process of a server, or one session at its URL. */
export interface Link {
  transport: Transport;
  /** Says why a request failed, without secrets. */
  explain(error: unknown): string;
  /** Hides the tokens that the server was sent, should its answers repeat them. */
  scrub?: Scrubber;
  /** Never throws, and leaves nothing running. */
  end(): Promise<void>;
}
