import type { ToolCall } from "../base/calls.js";
import type { Json } from "../base/json.js";
import type { Usage } from "../base/usage.js";
import type { RowChange } from "./rows.js";

export type Party = "agent" | "user";

/** What a model customer wrote and the guard did not let through. */
export interface RejectedDraft {
  content: string;
  reasons: { kind: string; detail: string }[];
}

/** Text for the other party, or tool calls. Text beside calls stays with its author. */
export interface PartyMessage {
  role: Party;
  content: string | null;
  /** Absent, never empty, on a text message. */
  toolCalls?: ToolCall[];
  /** The author's private memory. It comes back in the author's view, so it survives a resume or a fork. */
  memo?: Json;
  /** Remarks for whoever reads the record, such as a truncated reply. No party sees them. */
  notes?: string[];
  /** Includes that of the rejected drafts. */
  usage?: Usage;
  /** The drafts that came before this message. No party sees them. */
  rejected?: RejectedDraft[];
  /** The guard rejected every draft, and hung up in the customer's place. */
  guardGaveUp?: true;
  /** The customer's tools that this message claims to have used, as their behaviour intends. */
  skipped?: string[];
}

export interface ToolMessage {
  role: "tool";
  caller: Party;
  callId: string;
  name: string;
  content: string;
  error: boolean;
  /** The budget's allowlist kept the call from running. */
  blocked?: true;
  /** After a write: a digest of the state that it left, which tells progress from going round in circles. */
  wrote?: string;
  /** After a write in a world outside the process: what it changed. No party sees it. */
  rows?: RowChange[];
}

export type Message = PartyMessage | ToolMessage;

/** A message that the other party hears. */
export type Utterance = PartyMessage & { content: string; toolCalls?: undefined };

export function isUtterance(message: Message, party?: Party): message is Utterance {
  return (
    message.role !== "tool" &&
    !message.toolCalls &&
    message.content !== null &&
    (party ?? message.role) === message.role
  );
}

export function otherParty(party: Party): Party {
  return party === "agent" ? "user" : "agent";
}

/** A call with the result that the transcript holds for it. */
export interface AnsweredCall {
  party: Party;
  call: ToolCall;
  /** The position of the message that made the call. */
  message: number;
  response: ToolMessage;
  responseAt: number;
}
