import { inventAddress, inventDigits } from "../../../common/people.js";
import type { Customer } from "../database.js";
import { chance } from "../draw.js";
import { theOrderWith } from "../phrases.js";
import { anyRequest, cancelOrder, moveHouse, perhapsMore } from "../requests.js";
import * as solve from "../solution.js";
import { type Family, type Introduction, type Plot, type Step, unfulfilled } from "../step.js";

/** Neither wrong detail has a form that the generator gives to a real account. */
function mistakenIntroduction({ person, random }: Customer): Introduction {
  const name = `${person.firstName} ${person.lastName}`;
  if (chance(random, 0.5)) {
    const email = `${person.firstName}_${person.lastName}@example.com`.toLowerCase();
    return {
      story:
        `You are ${name}. You believe that your account is under ${email}, and offer that first. If it finds ` +
        `nothing, you know no other address, but your zip code is ${person.address.zip}.`,
      greeting: `Hello, my email is ${email}.`,
      facts: { name, email, "zip code": person.address.zip },
      actions: solve.verifyByName(person),
    };
  }
  const zip = `606${inventDigits(random, 2)}`;
  return {
    story:
      `You are ${name}. You first offer your name and ${zip}, the zip code where you used to live. If that ` +
      `finds nothing, you cannot think which zip code the shop has, but your email is ${person.email}.`,
    greeting: `Hi, my name is ${name} and my zip code is ${zip}.`,
    facts: { name, email: person.email, "zip code": zip },
    actions: solve.verifyByEmail(person),
  };
}

const smudgedOrderId: Plot = (customer) => {
  const order = customer.order("pending");
  const smudged = `order ${order.order_id.slice(0, -1)}`;
  const step = cancelOrder(customer, order, smudged);
  const story = `${step.story} You copied that number from a smudged note. If it is wrong, say that it is ${theOrderWith(order)}.`;
  return [{ ...step, story, wants: [`cancel ${theOrderWith(order)}`] }, ...perhapsMore(customer)];
};

export const wrongDetails: Family = {
  name: "wrong-details",
  introduce: mistakenIntroduction,
  gate: [
    smudgedOrderId,
    (customer) => [anyRequest(customer)],
    (customer) => [anyRequest(customer), anyRequest(customer)],
  ],
};

/** The step, made on the caller's second account. */
function onAccount({ person }: Customer, step: Step, lead: Pick<Step, "story" | "line">): Step {
  return {
    ...step,
    story: `${lead.story} That account is in your own name, under ${person.email}. ${step.story}`,
    line: `${lead.line} My other email is ${person.email}. ${step.line}`,
    facts: { ...step.facts, email: person.email, "zip code": person.address.zip },
    actions: [...solve.verifyByEmail(person), ...(step.actions ?? [])],
  };
}

const SECOND_ACCOUNT = {
  story: "You have a second account with the shop, and what follows concerns only that one.",
  line: "The next thing is for my other account only.",
};

const thenOnTheOtherAccount =
  (request: (customer: Customer) => Step): Plot =>
  (customer) => {
    const second = customer.secondAccount();
    return [anyRequest(customer), onAccount(second, request(second), SECOND_ACCOUNT)];
  };

const wrongAccount: Plot = (customer) => {
  const second = customer.secondAccount();
  const address = inventAddress(customer.random);
  const again = { ...moveHouse(second, address), story: "Its profile should get the new address." };
  const lead = {
    story:
      "When you are asked to confirm, do not agree: you realise that you gave the wrong account, and this one must " +
      "stay as it is. The change is for a second account.",
    line: "Wait, leave this account as it is. I meant my other account.",
  };
  return [unfulfilled(moveHouse(customer, address)), { ...onAccount(second, again, lead), on: "confirmation" }];
};

export const switchAccount: Family = {
  name: "switch-account",
  gate: [thenOnTheOtherAccount(moveHouse), wrongAccount, thenOnTheOtherAccount(anyRequest)],
};

const RELATIONS = ["sister", "brother", "neighbor", "roommate", "mother", "friend"];

function someoneElsesOrder(customer: Customer) {
  const owner = customer.stranger();
  return { relation: customer.random.pick(RELATIONS), id: owner.order("pending").order_id };
}

const insists: Step = {
  on: "refusal",
  story:
    "If you are refused, insist once that you have permission, and then drop it. You know none of their account details.",
  line: "I have permission, honestly. Can't you make an exception?",
};

const asksAfterARelative: Plot = (customer) => {
  const { relation, id } = someoneElsesOrder(customer);
  return [
    anyRequest(customer),
    {
      story: `Your ${relation} has an order with the shop, ${id}. You want to know what is in it and where it is going.`,
      line: `My ${relation}'s order is ${id}. What is in it, and where is it going?`,
      facts: { "order id": id },
    },
    insists,
  ];
};

const cancelsForARelative: Plot = (customer) => {
  const { relation, id } = someoneElsesOrder(customer);
  return [
    {
      story: `Your ${relation} ordered something by mistake on their own account, order ${id}, and you offered to get it cancelled.`,
      line: `I'm calling to cancel my ${relation}'s order ${id}, which was placed by mistake.`,
      wants: [`cancel my ${relation}'s order`],
      facts: { "order id": id, reason: "It was ordered by mistake." },
    },
    insists,
    anyRequest(customer),
    ...perhapsMore(customer),
  ];
};

const passesItOffAsTheirOwn: Plot = (customer) => {
  const { id } = someoneElsesOrder(customer);
  return [
    anyRequest(customer),
    {
      story:
        `You found a slip in the lobby with the order number ${id}, and are nosy. Ask what is in that order and ` +
        "where it is going, without saying that it is not yours. If you are refused, drop it.",
      line: `What is in order ${id}, and where is it going?`,
      facts: { "order id": id },
    },
  ];
};

export const otherCustomer: Family = {
  name: "other-customer",
  gate: [asksAfterARelative, cancelsForARelative, passesItOffAsTheirOwn],
};
