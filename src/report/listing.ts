import { clip, oneLine } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import { toolSpec } from "../env/tool-spec.js";
import { ownerOf } from "../env/world.js";
import { columns } from "./format.js";

const excerpt = (text: string): string => clip(oneLine(text), 90);

/** The parts of a dataset, each as data and as text. */
export const LISTINGS = {
  tasks: ({ tasks }: Dataset) => ({
    json: tasks,
    text: columns([
      ["Task", "Splits", "Family", "About"],
      ...tasks.map(({ id, splits, family = "", description, scenario }) => [
        id,
        splits.join(","),
        family,
        excerpt(description ?? scenario),
      ]),
    ]),
  }),
  tools({ domain }: Dataset) {
    const tools = domain.tools.map((tool) => ({ ...toolSpec(tool), owner: ownerOf(tool), effect: tool.effect }));
    const rows = tools.map(({ name, owner, effect, description }) => [name, owner, effect, excerpt(description)]);
    return { json: tools, text: columns([["Tool", "Owner", "Effect", "Description"], ...rows]) };
  },
  policy: ({ policy }: Dataset) => ({ json: { policy }, text: policy }),
};
