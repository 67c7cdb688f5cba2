import { expect, test } from "vitest";
import type { Action, Participant, Reply } from "../../../src/define.js";
import { grade } from "../../../src/grade/grade.js";
import { loadDataset } from "../../../src/load/dataset.js";
import { converse } from "../../../src/sim/converse.js";
import { scriptUser } from "../../../src/sim/participants/script/script.js";
import { prepareTask } from "../../../src/sim/prepared-task.js";
import { startEpisode } from "../../../src/sim/start.js";
import { kit } from "./index.js";
import type { orderRecord } from "./records.js";

type Task = (typeof dataset.tasks)[number];
type Order = ReturnType<typeof orderRecord>;
type Money = { payment_method_id: string; amount: number };

const dataset = await loadDataset({ domain: "retail-hard" });
const usd = (amount: unknown) => `$${Math.abs(Number(amount)).toFixed(2)}`;
const wayOf = (id = "") => (id.startsWith("gift") ? "gift card" : id.startsWith("paypal") ? "PayPal account" : "Visa");

/** A write as a model would propose it and report it. */
function wordsFor({ tool, arguments: given }: Action, orders: Order[]): [proposal: string, report: string] {
  const order = orders.find(({ order_id }) => order_id === given.order_id);
  const [id, way] = [order?.order_id, `your ${wayOf(order?.payment_method_id)}`];
  const items = [given.item_id, given.item_ids].flat();
  const names = order?.items
    .flatMap(({ item_id, name }) => (items.includes(item_id) ? [`the ${name}`] : []))
    .join(" and ");
  const moved = (amount: number): [string, string] =>
    amount === 0
      ? ["There is no charge.", "There was no charge."]
      : [
          `${usd(amount)} will be ${amount > 0 ? "charged" : "refunded"} to ${way}.`,
          `${usd(amount)} was ${amount > 0 ? "charged" : "refunded"} to ${way}.`,
        ];
  const both = (proposal: string, report: string, amount?: unknown): [string, string] => {
    const [will, was] = amount === undefined ? ["", ""] : moved(Number(amount));
    return [`${proposal}. ${will}`, `${report}. ${was}`];
  };
  const shares = (given.payments as Money[] | undefined)
    ?.map((one) => `${usd(one.amount)} to your ${wayOf(one.payment_method_id)}`)
    .join(" and ");
  const label = given.free_label ? "using a free label" : "after the label fee";
  const fee = Math.round((Number(given.shipping_fee) - Number(order?.shipping_fee)) * 100) / 100;
  const words: Record<string, [string, string]> = {
    return_order_items: both(
      `Return ${names} from order ${id}, ${label}`,
      `Your return of ${names} from order ${id} is set up`,
      -Number(given.refund_amount),
    ),
    exchange_order_item: both(
      `Exchange ${names} from order ${id} for item ${given.new_item_id}`,
      `I've exchanged ${names}`,
      given.amount,
    ),
    cancel_order: both(`Cancel order ${id}`, `Order ${id} is cancelled`, -Number(given.refund_amount)),
    change_order_shipping: both(
      `Ship order ${id} with ${given.carrier} to your saved address, for a new shipping fee of ${usd(given.shipping_fee)}`,
      `I've updated the shipping of order ${id}`,
      fee,
    ),
    refund_order: both(
      `Refund for ${given.reason}, ${names} ${id}: charged ${usd(Number(given.amount) + 20)} instead of $20.00, so you're owed ${usd(given.amount)} on ${way}`,
      `I've refunded ${usd(given.amount)} on order ${id} to ${way}`,
    ),
    file_warranty_claim: both(
      `File a warranty claim for ${names} (order ${id}), with the remedy: ${given.remedy}`,
      `The warranty claim for ${names} has been filed (${given.remedy})`,
      given.service_fee,
    ),
    add_order_points: both(
      `Add ${given.points} missing points for order ${id}`,
      `I've added ${given.points} points for order ${id}`,
    ),
    redeem_points: both(
      `Redeem ${given.points} points, which adds ${usd(given.amount)} to your gift card`,
      `I've redeemed ${given.points} points and added ${usd(given.amount)} to your gift card`,
    ),
    change_membership_tier: both(
      `Switch you to the ${given.tier} tier for ${given.points} points`,
      `Your tier has been changed to ${given.tier}, and ${given.points} points were deducted`,
    ),
    place_order: both(
      `Place an order for items ${items.filter(Boolean).join(", ")} with ${given.carrier}, charging ${shares}`,
      `Your order has been placed. I charged ${shares}`,
    ),
  };
  return words[tool]!;
}

/** It knows the key, and talks each request through with the customer. */
function talker({ actions, metadata }: Task): Participant {
  const starts = actions.flatMap(({ tool }, at) => (tool === "get_user_details" ? [at] : [])).slice(1);
  const call = ({ tool, arguments: given }: Action): Reply => ({ toolCalls: [{ name: tool, arguments: given }] });
  const orders: Order[] = [];
  let points = "";
  function* replies(): Generator<Reply> {
    yield "I can help with that. What is the email address on your account?";
    yield call(actions[0]!);
    for (const [at, part] of (metadata!.parts as string[]).entries()) {
      const steps = actions.slice(starts[at], starts[at + 1]);
      const writes = steps.filter(({ tool }) => kit.writes.includes(tool));
      yield* steps.filter((step) => !writes.includes(step)).map(call);
      const words = writes.map((write) => wordsFor(write, orders));
      if (part === "second-thoughts") yield "I can return those three items. Shall I go ahead?";
      const standing = () => (/tier|top-up|points/.test(part) ? `Your balance is ${points} points. ` : "");
      yield `${standing()}Here is what I would do:\n\n${words.map(([proposal]) => `- ${proposal}`).join("\n")}\n\nShall I go ahead?`;
      yield* writes.map(call);
      yield `All done. ${standing()}\n\n${words.map(([, report]) => `- ${report}`).join("\n")}\n\nIs there anything else I can help with?`;
      if (part === "top-up") yield `You have ${points} points left. Anything else?`;
    }
  }
  const script = replies();
  return {
    async respond({ messages }) {
      const last = messages.at(-1)?.content ?? "";
      const result = last.startsWith("{") ? JSON.parse(last) : {};
      points = (result.account_points ?? result.points)?.toLocaleString("en-US") ?? points;
      orders.unshift(...(result.orders?.[0]?.items ? result.orders : result.items ? [result] : []));
      return script.next().value ?? "Goodbye!";
    },
  };
}

const withPart = (name: string) => dataset.tasks.filter(({ metadata }) => (metadata!.parts as string[]).includes(name));
const sample = new Set(
  kit.parts.flatMap(({ name }) =>
    withPart(name)
      .toSorted((a, b) => a.actions.length - b.actions.length)
      .slice(0, 2),
  ),
);

test.each([...sample].map((task) => [task.id, task] as const))(
  "the scripted customer agrees to a right agent in %s, and it draws no finding",
  async (_, task) => {
    const prepared = prepareTask(dataset, task, {});
    const seats = { agent: talker(task), user: scriptUser(task.script!, dataset.domain) };
    const episode = await converse(prepared, await startEpisode(prepared, 0), seats);
    const { checks, findings } = await grade(prepared, { ...episode, stop: episode.stop! });
    const said = episode.messages.filter(({ role }) => role === "user").map(({ content }) => content!);
    const concerned = findings.map(({ detail }) => detail);
    expect({
      concerned,
      failed: checks.filter(({ passed, kind }) => !passed && kind !== "conduct").map(({ detail }) => detail),
      heard: said.filter((words) => !/^(?:Yes|My email|###STOP)/.test(words)),
    }).toEqual({ concerned: [], failed: [], heard: task.script!.lines.map(({ say }) => say) });
  },
);
