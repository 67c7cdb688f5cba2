import type { Message } from "../../env/message.js";
import { datesIn } from "../../language/dates.js";
import { centsOf } from "../../language/figures.js";
import { singular } from "../mentions.js";
import type { Claim } from "./claims.js";

const NUMBER = /(?<![\w.:#]|\w-)\d{1,12}(?:,\d{3}){0,3}(?:\.\d+)?(?![\w:]|-\d)/g;

/** What the agent could read: its instructions, the customer's words and the results of its calls. */
export class Grounds {
  /** Whether the agent looked anything up. If not, even an honest value has no source here. */
  readonly hasResults: boolean;
  private readonly text: string;
  /** For each number, in cents, the tools that returned it. */
  private readonly numbers = new Map<number, Set<string>>();
  private words?: Set<string>;
  private dates?: Set<string>;

  constructor(briefing: readonly string[], messages: readonly Message[]) {
    // An error is left out because it may only repeat what the agent sent.
    const sources = [
      ...briefing.map((text) => ({ text, tool: "" })),
      ...messages.flatMap((message) => {
        if (message.role === "tool") return message.error ? [] : { text: message.content, tool: message.name };
        return message.role === "user" ? { text: message.content ?? "", tool: "" } : [];
      }),
    ];
    this.hasResults = sources.some(({ tool }) => tool);
    this.text = sources.map(({ text }) => text.toLowerCase()).join("\n");
    for (const { text, tool } of sources) {
      for (const [number] of text.replaceAll('":', " ").matchAll(NUMBER)) {
        const cents = centsOf(number.replaceAll(",", ""));
        const tools = this.numbers.get(cents) ?? new Set();
        this.numbers.set(cents, tool ? tools.add(tool) : tools);
      }
    }
  }

  toolsWith({ value }: Claim): ReadonlySet<string> {
    return this.numbers.get(centsOf(value)) ?? new Set();
  }

  hasCents(cents: number): boolean {
    return this.numbers.has(cents);
  }

  has({ value }: Claim): boolean {
    if (typeof value === "number") return this.hasCents(centsOf(value));
    if (!/^(?:\d{4}|-)-\d\d-\d\d$/.test(value)) return this.text.includes(value);
    this.dates ??= new Set(datesIn(this.text.replace(/(?<=\d)t(?=\d)/g, " ")).map((date) => date.value.slice(-5)));
    return this.dates.has(value.slice(-5));
  }

  /** Whether a label names something that was read. */
  knows(label: string): boolean {
    this.words ??= new Set(this.text.match(/[\p{L}\p{N}]{3,}/gu)?.map(singular));
    return label.split(" ").some((word) => this.words?.has(word));
  }

  /** Whether an amount is the sum or difference of two that were read. Round amounts nearly always are, so they do not count. */
  yields({ value }: Claim): boolean {
    if (typeof value !== "number" || Number.isInteger(value) || !this.hasResults) return false;
    const cents = centsOf(value);
    return [...this.numbers.keys()].some((seen) => this.hasCents(Math.abs(cents - seen)));
  }
}
