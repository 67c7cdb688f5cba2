import type { Generated, Random, TaskInput } from "../../../src/define.js";
import { rowsOf } from "../rows.js";
import type { RetailSchema } from "../schema.js";
import { Customer, Shop } from "./database.js";
import { untilSuitable } from "./draw.js";
import { FAMILIES } from "./families/index.js";
import { cancelOrder, moveHouse, redirectOrder } from "./requests.js";
import type { Step } from "./step.js";
import { expectationsOf, goalsOf, scriptLine, taskFrom, usualIntroduction } from "./task.js";

/** Every task has a customer of its own, so no task's records constrain another's. */
function withNewCustomer<T>(shop: Shop, write: (customer: Customer) => T): T {
  return untilSuitable(() => {
    const customer = new Customer(shop);
    const written = write(customer);
    shop.admit(customer);
    return written;
  });
}

/** Its branches write the same row, and the second would be refused if it could see the first. */
function tree(customer: Customer): TaskInput {
  const order = customer.order("pending");
  const branch = (id: string, step: Step) => ({
    id,
    scenario: step.story,
    script: { lines: [scriptLine(step)], goals: goalsOf([step]) },
    ...expectationsOf([step]),
  });
  return {
    id: "moving-house",
    family: "tree",
    splits: ["gate"],
    ...taskFrom(customer, usualIntroduction(customer), [moveHouse(customer)]),
    class: "medium",
    branches: [branch("cancel", cancelOrder(customer, order)), branch("redirect", redirectOrder(customer, order))],
  };
}

/** `count` tasks for `base`, taking families and their plots in turn, and one tree for the gate. */
export function generate({ random, count }: { random: Random; count: number }): Generated<RetailSchema> {
  const shop = new Shop(random);
  const tasks: TaskInput[] = [];
  for (let round = 0; tasks.length < count; round++) {
    for (const [place, family] of FAMILIES.slice(0, count - tasks.length).entries()) {
      const { name, gate = [], others = [], introduce = usualIntroduction } = family;
      const plots = [...gate, ...others];
      const plot = plots[round % plots.length];
      if (!plot) throw new Error(`The family ${name} has no plot.`);
      tasks.push({
        id: `${name}-${round + 1}`,
        family: name,
        splits: ["base", (round + place) % 5 < 2 ? "test" : "train", ...(round < gate.length ? ["gate"] : [])],
        ...withNewCustomer(shop, (customer) => taskFrom(customer, introduce(customer), plot(customer))),
      });
    }
  }
  tasks.push(withNewCustomer(shop, tree));
  return { seed: rowsOf(shop.records()), tasks };
}
