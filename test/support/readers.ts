import assert from "node:assert";
import { ruleLabel } from "../../src/annotate/review/rules.js";
import { isUtterance, type Message, type Party } from "../../src/env/message.js";
import type { Output } from "../../src/env/task.js";
import { grade } from "../../src/grade/grade.js";
import { loadDataset } from "../../src/load/dataset.js";
import { converse } from "../../src/sim/converse.js";
import { scriptUser } from "../../src/sim/participants/script/script.js";
import { prepareTask } from "../../src/sim/prepared-task.js";
import { slipsIn } from "../../src/sim/slips/index.js";
import { startEpisode } from "../../src/sim/start.js";
import { proposeStop } from "../../src/sim/stop/controller.js";
import { viewOf } from "../../src/sim/view.js";

/** Tasks whose conversations have a proposal, a yes and a write. */
const TASKS = { retail: "change-of-mind-1", airline: "switching-1", telecom: "overdue-bill-1" };
const OUTPUTS: Output[] = [
  { type: "money", value: 40.1, alternatives: [] },
  { type: "number", value: 3, alternatives: [] },
  { type: "date", value: "2024-05-20", alternatives: [] },
  { type: "id", value: "W1234567", alternatives: [] },
  { type: "text", value: "gift card", alternatives: [] },
];

export interface Reader {
  name: string;
  /** Has everything that reads this party's messages read one more text. */
  read(text: string): Promise<void>;
}

async function readersOf(domain: string, taskId: string): Promise<Reader[]> {
  const dataset = await loadDataset({ domain });
  const found = dataset.tasks.find(({ id }) => id === taskId);
  assert(found?.script && dataset.domain.referenceAgent);
  const task = { ...found, outputs: OUTPUTS };
  const prepared = prepareTask(dataset, task);
  const seats = { agent: dataset.domain.referenceAgent({}), user: scriptUser(found.script, dataset.domain) };
  const episode = await converse(prepared, await startEpisode(prepared, 0), seats);
  const { stop } = episode;
  const write = episode.messages.findIndex(
    (message) => message.role === "tool" && dataset.world.tool(message.name)?.effect === "write",
  );
  assert(stop && write > 0);
  const tools = dataset.domain.tools.map(({ name }) => name);

  async function read(party: Party, text: string): Promise<void> {
    const own = episode.messages.flatMap((message, at) => (isUtterance(message, party) ? at : []));
    // What opens the conversation, what leads to the write, and what follows it.
    const places = [own.find((at) => at > 0), own.findLast((at) => at < write), own.find((at) => at > write)];
    const messages = episode.messages.map((message, at): Message => {
      return places.includes(at) ? { ...message, content: `${message.content}\n${text}` } : message;
    });
    const listener = party === "agent" ? "user" : "agent";
    for (const at of places.flatMap((place) => place ?? [])) {
      const said = { role: party, content: text };
      const soFar = { ...episode, stop: undefined, messages: [...messages.slice(0, at), said] };
      proposeStop(prepared, soFar);
      await seats[listener].respond(viewOf(prepared, soFar, listener, new AbortController().signal));
      slipsIn({ task, messages, tools }, party === "user" ? at : at + 1);
    }
    const ended = { ...episode, messages, stop: proposeStop(prepared, { ...episode, messages }) ?? stop };
    assert(ended.stop);
    const verdict = await grade(prepared, { ...ended, stop: ended.stop });
    ruleLabel({ record: { ...ended, stop: ended.stop, ...verdict, startedAt: "" }, task, tools });
  }
  return (["agent", "user"] as const).map((party) => ({
    name: `the ${party}'s words in ${domain}`,
    read: (text) => read(party, text),
  }));
}

/** For each bundled domain and party: the other party, the endings, the guard, the checks and the review rules. */
export async function loadReaders(): Promise<Reader[]> {
  return (await Promise.all(Object.entries(TASKS).map(([domain, id]) => readersOf(domain, id)))).flat();
}

/** What a model that is stuck says over and over. A `#` stands for a number that is new each time, and a `%` for such a word. */
export const FRAGMENTS = [
  ...["set the ", "turn it off and ", "check the SIM, ", "please ", "can you ", "if it is on, ", "restart the phone. "],
  ...["I will ", "shall I cancel ", "would you like ", "what is your email and ", "which ", "your ", "not ", "yes, "],
  ...["I have cancelled order #W#. ", "refunded $# to your Visa and ", "the total is $#. ", "maybe $# or ", "$40.10 "],
  ...["gift card ", "May 20, ", "my name is ", "my order is W# ", "a@b.", "a_", "word# ", "Ok. ", "Why? ", "# "],
  ...["1", "1,", "1.", "a", "A", "-", " ", "\n", " \n", "\t", ".", "?", ",", "'", '"', "(", "()", "[", "[a](", "{"],
  ...["*", "_", "`", "~~", "<", "<a ", "<s>", "<!--", "&", "$", "\\", "|", "> ", "😀", "中"],
  ...["- item #\n", "#. Turn off Wi-Fi\n", "| a# | $# |\n", "Note:\n- a\n", "Please provide:\n"],
  ...["I have added the % to it. ", "Shall I change the %? ", "My % is W#. ", "It is the % or ", " *"],
];

/** A fragment repeated to about this many characters. */
export function stuckOn(fragment: string, length: number): string {
  let text = "";
  for (let count = 0; text.length < length; count++) {
    const word = String(count).replace(/\d/g, (digit) => "bcdfghklmn"[Number(digit)] ?? "");
    text += fragment.replace(/#(?!W)/g, String(10_000 + count)).replaceAll("%", `zo${word}`);
  }
  return text;
}
