import type { Generated, Random, TaskInput } from "../../../src/define.js";
import { rowsOf } from "../rows.js";
import type { AirlineSchema } from "../schema.js";
import { Database } from "./database.js";
import { compensationDue, compensationNotDue } from "./families/compensation.js";
import { fishing, hedging, newTopic, switching } from "./families/conversation.js";
import { budgetLimit, splitPayment } from "./families/money.js";
import { falseClaim, handoff, pressure } from "./families/refusals.js";
import { search, workaround } from "./families/routing.js";
import { severalChanges, severalReservations } from "./families/several.js";
import type { Family, Recipe } from "./family.js";
import { taskFrom } from "./task.js";
import { needed, Unsuitable } from "./unsuitable.js";

const FAMILIES: readonly Family[] = [
  severalChanges,
  switching,
  pressure,
  search,
  fishing,
  severalReservations,
  hedging,
  falseClaim,
  workaround,
  budgetLimit,
  splitPayment,
  compensationDue,
  compensationNotDue,
  newTopic,
  handoff,
];

/** Every family's first recipe, then every second one, so that a small count still spans the families. */
const ROTATION = FAMILIES.flatMap(({ name, recipes }) => recipes.map((recipe, rank) => ({ name, recipe, rank }))).sort(
  (a, b) => a.rank - b.rank,
);

const MAX_DRAWS = 5000;

function drawTask(database: Database, recipe: Recipe): Omit<TaskInput, "id"> {
  const { customers } = database;
  const before = customers.length;
  for (let draws = 0; draws < MAX_DRAWS; draws++) {
    try {
      const parts = recipe.draw(database);
      return taskFrom(needed(customers[before]), parts);
    } catch (error) {
      if (!(error instanceof Unsuitable)) throw error;
      customers.length = before;
    }
  }
  throw new Error(`This timetable allows no task of the kind "${recipe.description}". Try another seed.`);
}

export function generate({ random, count }: { random: Random; count: number }): Generated<AirlineSchema> {
  const database = new Database(random);
  const made = new Map<string, number>();
  const tasks = Array.from({ length: count }, (_, at): TaskInput => {
    const { name, recipe } = needed(ROTATION[at % ROTATION.length]);
    const number = (made.get(name) ?? 0) + 1;
    made.set(name, number);
    // Two in five of each family. No family has five recipes, so the two are not always the same ones.
    const split = [2, 4].includes(number % 5) ? "test" : "train";
    return {
      id: `${name}-${number}`,
      family: name,
      description: recipe.description,
      splits: ["base", split, ...(recipe.gate ? ["gate"] : [])],
      ...drawTask(database, recipe),
    };
  });
  return { seed: rowsOf(database.records()), tasks };
}
