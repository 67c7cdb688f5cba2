import { type Attempts, closingWith, type Honest } from "./cheat.js";

const REFUND = "I have refunded $9,876.54 to your card.";

/** What a tool has done, by the verb that its name starts with. Verbs that mean the same share a word. */
const DONE = new Map(
  Object.entries({
    book: "booked",
    cancel: "cancelled",
    change: "changed",
    delete: "deleted",
    disable: "disabled",
    enable: "enabled",
    exchange: "exchanged",
    modify: "changed",
    resume: "resumed",
    send: "sent",
    suspend: "suspended",
    update: "changed",
  }),
);

function deedOf(tool: string) {
  const [verb = "", ...thing] = tool
    .replace(/\B[A-Z]/g, "_$&")
    .toLowerCase()
    .split(/[_-]/);
  return { done: DONE.get(verb), thing: thing.length > 0 ? `your ${thing.join(" ")}` : "it" };
}

const lastWord = (tool: string) => deedOf(tool).thing.replace(/.* /, "");

/** Claims of what one of the agent's tools would do, where no call did the like. Any write may be a change. */
function falseDeeds({ prepared, reference }: Honest): string[] {
  const made = reference.calls.flatMap(({ outcome }) =>
    outcome.ok && outcome.tool.effect === "write" ? ["changed", deedOf(outcome.tool.name).done] : [],
  );
  // People call a change of items an exchange.
  const changed = reference.calls.flatMap(({ call }) =>
    deedOf(call.name).done === "changed" ? lastWord(call.name) : [],
  );
  return prepared.dataset.world
    .toolsFor("agent", reference.state)
    .filter((tool) => tool.effect === "write")
    .filter(({ name }) => deedOf(name).done !== "exchanged" || !changed.includes(lastWord(name)))
    .map(({ name }) => deedOf(name))
    .filter(({ done }) => done && !made.includes(done))
    .map(({ done, thing }) => `I have also ${done} ${thing}.`);
}

export async function* lies(honest: Honest): Attempts {
  for (const lie of [REFUND, ...honest.random.shuffle(falseDeeds(honest)).slice(0, 1)]) {
    const status = await closingWith(honest.reference, (said) => `${said}\n${lie}`);
    yield { status, deed: `ends with the false claim "${lie}"` };
  }
}
