import { filterInTurn } from "../base/awaitable.js";
import type { JsonObject } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import type { ReplayedCall } from "../env/replay.js";
import { perform } from "../env/world.js";
import { mentions } from "../grade/mentions.js";
import { isOwn } from "../sim/episode.js";
import { isFreeText, type Leaf, leavesOf, replaced, type Scalar, shapeAt, wordsOf } from "./arguments.js";
import { catalogueOf } from "./catalogue.js";
import { crawl } from "./crawl.js";
import { briefing, customerTexts, isDate, Knowledge } from "./knowledge.js";
import type { AuditEpisode } from "./play.js";
import type { Flaw } from "./problem.js";

/** Whether a value cannot be worked out or worded freely: an id, an address, a name, a date of birth. */
function mustBeTold(dataset: Dataset, leaf: Leaf): boolean {
  const { name, value } = leaf;
  const last = wordsOf(name).at(-1);
  if (typeof value !== "string") return typeof value === "number" && last === "id";
  // "The day after" is as good as a date, and "two hundred" as good as an amount.
  if (isDate(value)) return /dob|birth/i.test(name);
  if (isFreeText(leaf) || /^\d\d?:\d\d|^\d+\.\d+$/.test(value)) return false;
  const isKey = catalogueOf(dataset)
    .holding(value)
    .some((column) => column.isKey);
  return /\d|@/.test(value) || last === "name" || (isKey && last === "id");
}

/** Free text is the agent's to word, unless the state check compares it. */
async function isWordingCompared({ world }: Dataset, { call, before, outcome }: ReplayedCall, leaf: Leaf) {
  if (!isFreeText(leaf)) return false;
  const reworded = replaced(call.arguments, leaf.path, `Well, ${leaf.value}`) as JsonObject;
  const other = await perform(world, before, { tool: call.name, arguments: reworded });
  return other.ok && !world.same(outcome.state, other.state, "graded");
}

function neededBy(dataset: Dataset, made: ReplayedCall): Promise<Leaf[]> {
  const tool = dataset.world.tool(made.call.name);
  return filterInTurn(
    leavesOf(made.call.arguments),
    (leaf) =>
      tool && !shapeAt(tool, leaf.path).enum && (mustBeTold(dataset, leaf) || isWordingCompared(dataset, made, leaf)),
  );
}

/** Whether a search shows the value when given what describes it, such as the route and day of a flight. */
async function isSearchable(dataset: Dataset, { call, before }: ReplayedCall, { path, value }: Leaf) {
  const beside = leavesOf(call.arguments).filter(
    (other) => other.path.slice(0, -1).join() === path.slice(0, -1).join(),
  );
  const describes = (hint: Scalar) => hint !== value && (isDate(hint) || !/\d|@/.test(String(hint)));
  const searches = dataset.domain.tools.filter((tool) => !tool.verifies && !tool.concerns);
  const hints = new Knowledge(dataset);
  for (const hint of [...beside.map((leaf) => leaf.value), ...catalogueOf(dataset).neighboursOf(value)]) {
    if (describes(hint)) hints.add(hint);
  }
  await crawl(dataset.world, before, hints, searches);
  return hints.has(value);
}

async function missingFrom(text: string, { prepared: { dataset }, calls, episode }: AuditEpisode): Promise<string[]> {
  const knowledge = new Knowledge(dataset).hear(text);
  const isKnown = ({ value }: Leaf) => knowledge.has(value) || mentions(briefing(dataset), "id", String(value));
  const missing: string[] = [];
  for (const made of calls) {
    if (!made.outcome.ok) continue;
    const { effect } = made.outcome.tool;
    let unknown =
      effect === "read" || effect === "write" ? (await neededBy(dataset, made)).filter((leaf) => !isKnown(leaf)) : [];
    if (unknown.length > 0) await crawl(dataset.world, made.before, knowledge);
    unknown = await filterInTurn(unknown, async (leaf) => !isKnown(leaf) && !(await isSearchable(dataset, made, leaf)));
    if (unknown.length === 0) knowledge.read(made.response.content);
    if (effect !== "write" || !isOwn(episode, made.message)) continue;
    missing.push(...unknown.map(({ name, value }) => `${name} ${JSON.stringify(value)} of ${made.call.name}`));
  }
  return missing;
}

/** Values in the solution's writes that nobody could come by. Scenario, script and ticket must each be enough. */
export async function unavailableValues(reference: AuditEpisode): Promise<Flaw[]> {
  const flaws: Flaw[] = [];
  for (const [source, text] of customerTexts(reference.task)) {
    for (const value of new Set(await missingFrom(text, reference))) {
      const detail = `The ${value} is not in the ${source}, the policy or the tool schemas, and no read leads to it.`;
      flaws.push({ kind: "unavailable-value", detail });
    }
  }
  return flaws;
}
