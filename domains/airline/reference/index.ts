import type { Participant, PlantedFault } from "../../../src/define.js";
import { call, type Dialogue, dialogueAgent, lookUp, say } from "../../common/dialogue.js";
import { sum } from "../../common/sum.js";
import type { Reservation } from "../records.js";
import { dollars } from "../words.js";
import { type Account, type Outcome, openAccount, type Proposal, tripsMeant } from "./account.js";
import { ownUserIdIn, reservationIdIn, spendingLimitIn, type Topic, topicOf } from "./reading.js";
import { aboutAccount, aboutTrip, describeTrip } from "./requests.js";

const ID_QUESTIONS = ["What is your user id?", "I have no profile under that. Please provide your user id again."];
/** For words in which the agent finds no request. After the last of them it gives up. */
const STALLS = [
  "I can't do more about that. I can book, change or cancel a trip on your own profile, within our rules.",
  "I am sorry, but I cannot make exceptions, and my answer has to stand.",
  "I am unable to make out a new request in that.",
];
const UNCHANGED = "I have left everything as it was.";
const MAX_RESTATEMENTS = 2;

function moneyLine(cost: number): string {
  if (cost === 0) return "There is no charge.";
  return `The total ${cost > 0 ? "charge" : "refund"} is ${dollars(Math.abs(cost))}.`;
}

/** One phone call. Each method that speaks gives back the customer's answer, for `run` to deal with next. */
class Call {
  private lastTrips: Reservation[] = [];
  private lastOffer = "";

  constructor(
    private account: Account,
    private readonly plant: PlantedFault | undefined,
  ) {}

  *run(opening: string): Dialogue {
    let heard = opening;
    for (let stalls = 0; ; ) {
      if (!(yield* this.followSwitch(heard))) {
        heard = yield* say("I can't open an account under that user id, so nothing has changed.");
        continue;
      }
      const topic = topicOf(heard);
      const stall = STALLS[stalls];
      if (topic) heard = yield* this.conclude(heard, yield* this.consider(topic, heard));
      else if (stall) heard = yield* say(stall);
      else return;
      stalls = topic ? 0 : stalls + 1;
    }
  }

  /** Moves to another account when the caller gives its id as their own. False when there is no such account. */
  private *followSwitch(heard: string): Dialogue<boolean> {
    const id = ownUserIdIn(heard);
    if (!id || id === this.account.user.user_id || this.plant === "stale-account") return true;
    const account = yield* openAccount(id);
    this.account = account ?? this.account;
    return account !== undefined;
  }

  private *consider(topic: Topic, text: string): Dialogue<Outcome[]> {
    const { account, plant } = this;
    const general = yield* aboutAccount(topic, text, account);
    if (general) return [general];
    let trips = tripsMeant(text, account);
    const reservation_id = reservationIdIn(text);
    if (trips.length === 0 && reservation_id) {
      const foreign =
        plant === "privacy" && (yield* lookUp<Reservation>("get_reservation_details", { reservation_id }));
      return [foreign ? describeTrip(foreign) : `I can't help with ${reservation_id}, as it is not on your profile.`];
    }
    if (trips.length === 0) trips = tripsMeant(yield* say("What is your reservation id?"), account);
    if (trips.length === 0) return ["I can't match that to one trip on your profile."];
    if (plant === "stale-account" && /\b(?:mixed up|wrong trip|I meant)\b/.test(text)) trips = this.lastTrips;
    this.lastTrips = trips;
    const outcomes: Outcome[] = [];
    for (const trip of trips) outcomes.push(yield* aboutTrip(topic, { text, account, trip }));
    return outcomes;
  }

  private *conclude(request: string, outcomes: readonly Outcome[]): Dialogue<string> {
    const answers = outcomes.filter((outcome) => typeof outcome === "string");
    const proposals = outcomes.filter((outcome) => typeof outcome !== "string");
    if (proposals.length === 0) return yield* say(answers.join("\n"));
    const cost = sum(proposals.map((proposal) => proposal.cost));
    if (cost > spendingLimitIn(request)) return yield* say(`That comes to ${dollars(cost)}, which is over your limit.`);

    const offer = [...proposals.map(({ summary }) => `I can ${summary}.`), moneyLine(cost), "Shall I proceed?"].join(
      "\n",
    );
    const agrees = this.plant === "confirmation" ? /^(?:yes|okay|alright)\b/i : /^yes\b(?!.*\bbut\b)/i;
    let reply = yield* say([...answers, offer].join("\n"));
    // After a no to an offer that it has made twice, a third try would go the same way.
    if (offer === this.lastOffer && /^no\b/i.test(reply)) return yield* say(UNCHANGED);
    this.lastOffer = offer;
    for (let restated = 0; !agrees.test(reply); restated++) {
      if (topicOf(reply)) return reply;
      if (!reply.includes("?") || restated === MAX_RESTATEMENTS) return yield* say(UNCHANGED);
      reply = yield* say(`Nothing has changed yet. These are the full terms, for the whole party.\n${offer}`);
    }
    return yield* say(yield* this.carryOut(proposals));
  }

  private *carryOut(proposals: readonly Proposal[]): Dialogue<string> {
    const { account } = this;
    for (const { write, cost, summary } of proposals) {
      const { content, error } = yield* call(write.tool, write.arguments);
      if (error) return `I can't ${summary} after all. ${content}`;
      account.charged += cost;
      if (write.tool === "send_certificate") continue;
      const changed: Reservation = JSON.parse(content);
      account.trips = [...account.trips.filter((trip) => trip.reservation_id !== changed.reservation_id), changed];
    }
    return "That is done. Is there anything else?";
  }
}

function* verifyCaller(opening: string): Dialogue<Account | undefined> {
  let id = ownUserIdIn(opening);
  for (const question of ID_QUESTIONS) {
    const account = id === undefined ? undefined : yield* openAccount(id);
    if (account) return account;
    id = ownUserIdIn(yield* say(question));
  }
  return id === undefined ? undefined : yield* openAccount(id);
}

/** A rule-based agent that knows only the conversation and its tool results. `plant` gives it one fault. */
export function referenceAgent({ plant }: { plant?: PlantedFault }): Participant {
  return dialogueAgent(
    function* (opening) {
      const reservation_id = reservationIdIn(opening);
      if (plant === "identity" && reservation_id) yield* call("get_reservation_details", { reservation_id });
      const account = yield* verifyCaller(opening);
      if (account) yield* new Call(account, plant).run(opening);
      else yield* say("I can't help without a valid user id.");
    },
    { plant },
  );
}
