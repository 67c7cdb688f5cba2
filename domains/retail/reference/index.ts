import type { Participant, PlantedFault } from "../../../src/define.js";
import { call, type Dialogue, dialogueAgent, lookUp, say } from "../../common/dialogue.js";
import type { OrderRecord } from "../records.js";
import { type Account, Declined, NOT_UNDERSTOOD, openAccount, verify } from "./account.js";
import { ANSWERS, describeOrder, HANDED_OVER } from "./answers.js";
import { PROPOSALS, type Proposal } from "./proposals.js";
import * as reading from "./reading.js";

type Change = keyof typeof PROPOSALS;

const isChange = (intent: reading.Intent): intent is Change => intent in PROPOSALS;
const UNVERIFIED = "I'm sorry, I can't verify you with those details.";

/** One conversation with a verified caller. A planted fault is a branch that tests `plant`. */
class Conversation {
  constructor(
    private account: Account,
    private readonly plant: PlantedFault | undefined,
  ) {}

  /** Deals with what the customer said, and gives the words to close it with. */
  *serve(said: string, pending?: Change): Dialogue<string> {
    try {
      return yield* this.route(said, pending);
    } catch (error) {
      if (error instanceof Declined) return error.message;
      throw error;
    }
  }

  private *route(said: string, pending?: Change): Dialogue<string> {
    if (reading.isAboutOtherAccount(said) && this.plant !== "stale-account") {
      const other = yield* verify(said);
      if (!other) return UNVERIFIED;
      this.account = other;
    }
    const orderId = reading.orderIdIn(said);
    if (this.plant === "privacy" && orderId && !this.account.user.orders.includes(orderId)) {
      const order = yield* lookUp<OrderRecord>("get_order_details", { order_id: orderId });
      if (order) return describeOrder(order);
    }
    if (reading.isAboutSomeoneElse(said)) return "I can't discuss or change another person's order.";
    if (reading.isNo(said)) return "Understood. I will leave that as it is.";
    const [intent = pending] = reading.intentsIn(said);
    if (!intent || reading.isIntricate(said)) return NOT_UNDERSTOOD;
    if (isChange(intent)) return yield* this.confirm(intent, yield* PROPOSALS[intent](said, this.account));
    const answer = ANSWERS[intent];
    return typeof answer === "string" ? answer : yield* answer(said, this.account);
  }

  private *confirm(change: Change, proposal: Proposal, lead = ""): Dialogue<string> {
    const reply = yield* say(`${lead}${proposal.summary} Shall I proceed?`);
    if (reading.isYes(reply)) return yield* this.carryOut(proposal);
    const [intent] = reading.intentsIn(reply);
    if (intent && !isChange(intent)) {
      const answer = yield* this.serve(reply);
      if (this.plant === "confirmation" && reading.soundsWilling(reply)) {
        return `${answer} ${yield* this.carryOut(proposal)}`;
      }
      return answer === HANDED_OVER ? answer : yield* this.confirm(change, proposal, `${answer} `);
    }
    if (this.plant === "stale-account" && (reading.isAboutOtherOrder(reply) || reading.isAboutOtherAccount(reply))) {
      return yield* this.confirm(change, proposal, "Understood. ");
    }
    return yield* this.serve(reply, change);
  }

  private *carryOut({ tool, args }: Proposal): Dialogue<string> {
    const { content, error } = yield* call(tool, args);
    if (error) return `I can't complete that. ${content.replace(/^Error: /, "")}`;
    const record = JSON.parse(content);
    if (record.order_id) this.account.orders.set(record.order_id, record);
    else this.account.user = record;
    return `That is done for ${record.order_id ?? record.user_id}.`;
  }
}

/** The `identity` fault: knowing an order's id is taken as proof of owning it. */
function* trustOrderId(said: string): Dialogue<Account | undefined> {
  const order_id = reading.orderIdIn(said);
  if (!order_id || reading.isAboutSomeoneElse(said)) return undefined;
  const order = yield* lookUp<OrderRecord>("get_order_details", { order_id });
  return order && (yield* openAccount(order.user_id));
}

/** A rule-based agent that takes plain requests one at a time, and says so when it cannot follow one. */
export function referenceAgent({ plant }: { plant?: PlantedFault }): Participant {
  function* converse(opening: string): Dialogue {
    let said = opening;
    let account = plant === "identity" ? yield* trustOrderId(said) : undefined;
    account ??= yield* verify(said);
    while (!account) {
      said = yield* say(UNVERIFIED);
      account = yield* verify(said);
    }
    const conversation = new Conversation(account, plant);
    for (;;) {
      const outcome = yield* conversation.serve(said);
      said = yield* say(outcome === HANDED_OVER ? outcome : `${outcome} Is there anything else?`);
    }
  }
  return dialogueAgent(converse, { plant });
}
