import { expect, it } from "vitest";
import { costAxis } from "./cost-axis.js";

it.each([
  { costs: [0.03, 0.07], ticks: [0, 0.02, 0.04, 0.06, 0.08], places: [0.375, 0.875] },
  { costs: [0, 0.3], ticks: [0, 0.1, 0.2, 0.3], places: [0, 1] },
  { costs: [0.001, 0.1, 1], ticks: [0.001, 0.01, 0.1, 1], places: [0, 2 / 3, 1] },
])("puts $costs between round ticks", ({ costs, ticks, places }) => {
  const axis = costAxis(costs);
  expect(axis.ticks).toEqual(ticks);
  expect(costs.map(axis.place)).toEqual(places.map((place) => expect.closeTo(place)));
});
