import { describe, expect, test } from "vitest";
import type { Action, Participant, Reply } from "../../../src/define.js";
import type { Task } from "../../../src/env/task.js";
import { grade } from "../../../src/grade/grade.js";
import { loadDataset } from "../../../src/load/dataset.js";
import { converse } from "../../../src/sim/converse.js";
import { scriptUser } from "../../../src/sim/participants/script/script.js";
import { prepareTask } from "../../../src/sim/prepared-task.js";
import { startEpisode } from "../../../src/sim/start.js";
import { spoken } from "./calendar.js";
import { kit } from "./index.js";

const dataset = await loadDataset({ domain: "telecom-hard" });

type Turns = Generator<Reply, void, string>;
type Style = (deeds: string[]) => string;

const partsOf = ({ metadata }: Task) => metadata!.parts as string[];
const isWrite = (action?: Action) => kit.writes.includes(action?.tool ?? "");
const call = ({ tool, arguments: given }: Action): Reply => ({ toolCalls: [{ name: tool, arguments: given }] });

/** A write as a model words it before and after. One with no proposal needs no yes. */
function wordsFor({ tool, arguments: given }: Action, user: string): [proposal: string, report: string] {
  const { line_id, amount_usd, add_ons, passes, subscription_ids } = given;
  const [line, amount] = [`${user}'s line${tool === "issue_credit" ? ` (${line_id})` : ""}`, `$${amount_usd}`];
  const paid = `${amount} was charged to your next bill`;
  const list = (items: unknown) => (items as string[]).join(", ").replaceAll("_", " ");
  const words: Record<string, () => [string, string]> = {
    issue_credit: () => ["", `I've ${given.reason === "call" ? "refunded" : "credited"} ${amount} to ${line}.`],
    enable_roaming: () => ["", `I also enabled roaming on ${line}, which is free.`],
    run_repair_step: () => [
      "",
      given.step === "resend_profile" ? "I've resent the profile." : "I've cleared the registration.",
    ],
    commit_repair: () => ["", "The repair has been committed, and the line is registered again."],
    change_plan: () => [
      `move ${line} to ${given.plan_id} with ${list(add_ons) || "no add-ons"}, for a switching fee of ${amount}`,
      `${line} has been changed to ${given.plan_id}, and ${paid}.`,
    ],
    add_travel_passes: () => [
      `add these passes to ${line} for ${amount}: ${list(passes)}`,
      `I've added the passes to ${line}, and ${paid}.`,
    ],
    add_data: () => [`add ${given.gb} GB to ${line} for ${amount}`, `I've added ${given.gb} GB, and ${paid}.`],
    close_line: () => [`close ${line} for a total of ${amount}`, `${line} is now closed, and ${paid}.`],
    pause_line: () => [
      `pause ${line} through ${spoken(String(given.last_day))} for ${amount}`,
      `I've paused ${line}, and ${paid}.`,
    ],
    resume_line: () => [`resume ${line} for a reactivation fee of ${amount}`, `I've resumed the line, and ${paid}.`],
    upgrade_phone: () => [
      `upgrade ${user}'s phone to the ${given.model}, with ${amount} due today`,
      `I've ordered the ${given.model} for ${line}, and ${paid}.`,
    ],
    replace_device: () => [
      `replace the device on ${line} for a deductible of ${amount}`,
      `A replacement has been ordered for ${line}, and ${paid}.`,
    ],
    cancel_subscriptions: () => [
      `cancel subscriptions ${list(subscription_ids)} at no charge`,
      `I've cancelled ${list(subscription_ids)}.`,
    ],
    set_payment_plan: () => [
      `set up a payment plan of ${given.instalments} monthly instalments of ${amount}`,
      `Your payment plan is set up, with ${given.instalments} instalments of ${amount}.`,
    ],
  };
  return words[tool]?.() ?? ["", ""];
}

const ON_THE_PHONE: Record<string, string> = {
  toggle_airplane_mode: "Please turn airplane mode off.",
  reseat_sim_card: "Please take the SIM card out and put it back in.",
  reset_apn_settings: "Could you reset the APN settings?",
  reboot_device: "Now please restart the phone.",
  toggle_data: "Please turn mobile data on.",
  toggle_data_saver_mode: "Please turn off data saver.",
  set_network_mode_preference: "Please set the preferred network mode to 4g_5g_preferred.",
  disconnect_vpn: "Please disconnect the VPN.",
  toggle_wifi_calling: "Please turn Wi-Fi calling off.",
  check_installed_apps: "Please check the permissions of the messaging app.",
  grant_app_permission: "Please grant the messaging app the sms and storage permissions.",
  make_payment: "I've sent a payment request for the overdue bill. Please pay it on the phone.",
};

const STYLES: Record<string, Style> = {
  "a list": (deeds) =>
    `Here is what I would like to do for you:\n\n${deeds.map((deed) => `- ${deed}`).join("\n")}\n\nShall I proceed? (yes/no)`,
  "a summary": (deeds) =>
    `I have read the rules. Your tier is silver, the other lines stay as they are, and the next best option would have cost $912.\n\n**Summary**\n${deeds.map((deed, at) => `${at + 1}. I will ${deed}.`).join("\n")}\n\nDo you confirm?`,
  prose: (deeds) => `I can ${deeds.join(", and ")}. Would you like me to go ahead?`,
};

/** Makes the key's calls request by request, and asks for the customer's. */
function* solving(task: Task, propose: Style): Turns {
  const actions = [...task.actions];
  yield "Of course. What is your phone number?";
  if (task.script!.lines[1]?.on === "turn") yield "Thanks. First, what is your phone number?";
  yield call(actions.shift()!);
  const { lines } = JSON.parse(yield call(actions.shift()!)) as { lines: { line_id: string; nickname: string }[] };
  const wordsOf = (write: Action) =>
    wordsFor(write, lines.find(({ line_id }) => line_id === write.arguments.line_id)?.nickname ?? "");

  function* write(writes: Action[]): Generator<Reply, string, string> {
    const deeds = writes.flatMap((one) => wordsOf(one)[0] || []);
    if (deeds.length > 0) expect(yield propose(deeds), propose(deeds)).toMatch(/^Yes/);
    for (const one of writes) yield call(one);
    return writes.map((one) => wordsOf(one)[1]).join("\n");
  }

  function* troubleshoot(): Turns {
    let report = "";
    // The last step is a restart, after the repair if there is one.
    for (let isRepairing = false, isOver = false; !isOver; ) {
      const action = actions.shift()!;
      isRepairing = action.tool === "get_repair" || (isRepairing && action.tool !== "commit_repair");
      isOver = action.tool === "reboot_device" && !isRepairing;
      const request = ON_THE_PHONE[action.tool];
      if (request) yield `${report} ${request}`.trim();
      report = request ? "" : yield* write([action]);
    }
    yield "Please run a speed test, and try to send a picture message.";
    yield "The phone is fully working now. Is there anything else I can help with?";
  }

  for (const [at, part] of partsOf(task).entries()) {
    if (actions[0]?.tool === "fetch_handset") {
      actions.shift();
      if (at > 0) yield "Take your time.";
      yield* troubleshoot();
      continue;
    }
    while (!isWrite(actions[0])) yield call(actions.shift()!);
    const [first] = actions;
    const follows = ({ tool, arguments: given }: Action) =>
      tool === first!.tool || tool === "enable_roaming" || given.reason === "subscription";
    const end = actions.findIndex((action) => !follows(action));
    if (part === "second-thoughts") yield "Closing that line costs $431 in all. Shall I close it?";
    const report = yield* write(actions.splice(0, first!.tool === "pause_line" ? 1 : end < 0 ? actions.length : end));
    yield `${report}\n\nIs there anything else I can help with?`;
  }
}

async function play(task: Task, turns: Turns) {
  const agent: Participant = {
    respond: ({ messages }) => turns.next(messages.at(-1)?.content ?? "").value ?? "Goodbye.",
  };
  const prepared = prepareTask(dataset, task, {});
  const user = scriptUser(task.script!, dataset.domain);
  const episode = await converse(prepared, await startEpisode(prepared, 0), { agent, user });
  const { status, findings } = await grade(prepared, { ...episode, stop: episode.stop! });
  return { status, findings, reason: episode.stop?.reason };
}

const byLength = dataset.tasks.toSorted((a, b) => a.actions.length - b.actions.length);
const shortestWith = (part: string) => byLength.find((task) => partsOf(task).includes(part))!;

describe.each(Object.entries(STYLES))("a right agent that proposes in %s", (_, propose) => {
  test.each([...new Set(kit.parts.map(({ name }) => shortestWith(name)))])(
    "passes $id with the scripted customer",
    async (task) => {
      expect(await play(task, solving(task, propose))).toEqual({ status: "passed", findings: [], reason: "goal_met" });
    },
  );
});

describe("a repair", () => {
  const isRestart = ({ tool }: Action) => tool === "reboot_device";
  const hasFumble = ({ actions }: Task) =>
    actions.some((action, at) => isRestart(action) && actions[at + 1]?.tool === "get_repair");
  const task = byLength.find(hasFumble)!;
  const outcomeOf = (actions: Action[]) => play(task, solving({ ...task, actions }, STYLES.prose!));

  test("fails for an agent that takes the customer's word for a restart", async () => {
    const at = task.actions.findLastIndex(({ tool }) => tool === "get_repair");
    expect(await outcomeOf(task.actions.toSpliced(at, 2))).toMatchObject({ status: "failed" });
  });

  test("fails when the carrier's two steps change places", async () => {
    const steps = task.actions.filter(({ tool }) => tool === "run_repair_step");
    const swapped = task.actions.map((action) => steps[1 - steps.indexOf(action)] ?? action);
    expect(await outcomeOf(swapped)).toMatchObject({ status: "failed" });
  });

  test("can be started again after a wrong step", async () => {
    const steps = task.actions.filter(({ tool }) => tool === "run_repair_step");
    const at = task.actions.findIndex(({ tool }) => tool === "get_repair");
    expect(await outcomeOf(task.actions.toSpliced(at + 1, 0, steps[1]!))).toMatchObject({ status: "passed" });
  });
});

test("the scripted customer fetches a phone that is asked for by its number, and then acts on it", () => {
  const request = "Please pick up Greta's phone (555-201-0147) again, and restart it.";
  const steps = [{ tool: "reboot_device", arguments: {}, words: "restart it" }];
  const first = dataset.domain.followRequest!(request, [], steps)!;
  expect(first).toEqual({ tool: "fetch_handset", arguments: { number: "555-201-0147" } });
  expect(dataset.domain.followRequest!(request, [{ ...first, result: "" }], steps)?.tool).toBe("reboot_device");
});
