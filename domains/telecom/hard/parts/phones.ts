import type { Action } from "../../../../src/define.js";
import { type Part, type Scene, type Solution, suppose } from "../../../common/hard/part.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import * as faults from "../../generator/faults.js";
import { act, step } from "../../generator/story.js";
import { type Account, addBill, addLine, call, caseOf, type Line, planOn, sell } from "../account.js";
import { pastDay } from "../calendar.js";
import { cite, deviceName } from "../request.js";
import { rules } from "../rules.js";
import type { RepairStep } from "../schema.js";
import { fetchHandset } from "../tools/phone.js";

/** A fault on the carrier's side. It hides those of the phone, so it is mended first. */
type LineFault = (
  account: Account,
  line: Line,
  scene: Scene,
) => { words: string[]; mend(account: Account, reading: Reading): Solution };

const RESTART = act("reboot_device");

/** In the order in which they are set up, each with what the customer wrongly believes. */
const PHONE_FAULTS: [faults.PhoneFaultGroup, string][] = [
  [faults.airplane, "turned airplane mode off"],
  [faults.looseSim, "reseated the SIM card"],
  [(scene) => scene.random.pick([faults.brokenApn, faults.missingMmsc])(scene), "reset the APN settings"],
  [faults.dataOff, "turned mobile data on"],
  [faults.dataSaver, "turned data saver off"],
  [faults.slowMode, "set the network mode to the fastest"],
  [faults.poorVpn, "disconnected the VPN"],
  [faults.wifiCalling, "turned Wi-Fi calling off"],
  [faults.permissions, "given the messaging app its permissions"],
];

const overdueBill: LineFault = (account, line, { random, say }) => {
  const since = pastDay(random, 2, 38);
  Object.assign(line.row, { status: "Suspended", suspension_start_date: since });
  const { bill_id } = addBill(account, "01", "Overdue", random.int(180, 460));
  return {
    words: [
      say(
        "I think our bills are all paid, but if one is overdue I'll pay it now, and any fee too.",
        "It can hardly be about money, though I would settle a late bill and its fee on the spot.",
      ),
    ],
    mend(account, reading) {
      cite(reading, "When a line is suspended for a bill");
      const fee = reading.look(rules.reactivationFee, caseOf(account, line, since));
      return {
        actions: [
          call("get_bills_for_customer", account),
          call("send_payment_request", account, { bill_id }),
          act("make_payment"),
          sell("resume_line", account, line, fee),
        ],
        why: [`${line.id} was suspended on ${since} for ${bill_id}, and is resumed for $${fee} once that is paid.`],
      };
    },
  };
};

const noDataLeft: LineFault = (_, line, { random, say }) => {
  const [extra, over, wanted] = [random.pick([0, 0, 3, 4]), random.int(1, 5), random.int(3, 11)];
  Object.assign(line.row, { data_refueling_gb: extra, data_used_gb: planOn(line).data_gb + extra + over });
  return {
    words: [
      say(
        `If it has run out of data, add the least that leaves it at least ${wanted} GB to use this month.`,
        `Should its data be used up, buy just enough top-ups for ${wanted} GB or more to remain afterwards.`,
      ),
    ],
    mend(account, reading) {
      cite(reading, "When a line has used up its data");
      const facts = caseOf(account, line);
      const size = reading.look(rules.topUpSize, facts);
      const count = Math.ceil((over + wanted) / size);
      const amount = count * reading.look(rules.topUpPrice, facts);
      return {
        actions: [act("get_catalogue"), sell("add_data", account, line, amount, { gb: count * size })],
        why: [
          `${line.id} is ${over} GB over and must have ${wanted} GB left: ${count} top-ups of ${size} GB, for $${amount}.`,
        ],
      };
    },
  };
};

const droppedLine: LineFault = (account, line, { random, book }) => {
  const [opened_on, fumbles] = [pastDay(random, 1, 40), random.next() < 0.7];
  const facts = caseOf(account, line, opened_on);
  const sequence = book.reading().peek(rules.repairSequence, facts);
  account.repairs.push({ line_id: line.id, opened_on, status: "open", begun: false, sequence, log: [], fumbles });
  return {
    words: [],
    mend(account, reading) {
      cite(reading, "Repairing a line that the network has dropped");
      const onLine = (tool: string, more = {}) => call(tool, account, { line_id: line.id, ...more });
      const take = (step: RepairStep): Action[] => {
        if (step === "phone_restarted") return fumbles ? [RESTART, onLine("get_repair"), RESTART] : [RESTART];
        return [step === "sim_reseated" ? act("reseat_sim_card") : onLine("run_repair_step", { step })];
      };
      return {
        actions: [
          onLine("get_repair"),
          ...reading.look(rules.repairSequence, facts).flatMap(take),
          onLine("commit_repair"),
        ],
        why: [
          `${line.id} has a repair that was opened on ${opened_on}.${fumbles ? " The customer's first restart does not take place, as its log shows." : ""}`,
        ],
      };
    },
  };
};

const REMEDIES = [
  "pay an overdue bill",
  "send a payment request",
  "resume or reactivate the line",
  "add data or top-ups",
  "repair the line, clear its registration, resend its profile and commit the repair",
];

/** One phone of the household, on a line of its own, with faults on both sides. The customer knows one symptom. */
function trouble(
  name: string,
  from: number,
  symptoms: [string, string],
  lineFaults: (scene: Scene) => LineFault[],
): Part<Account> {
  return {
    name,
    from,
    weight: 2,
    draw(account, scene) {
      const { random, say, level } = scene;
      // A third phone would have a right agent repeat itself until it seemed to loop.
      const fetched = account.setup.filter((one) => "call" in one && one.call === fetchHandset.name);
      suppose(fetched.length < 2, "at most two phones have faults");
      const line = addLine(account, random);
      const causes = lineFaults(scene);
      const onLine = causes.map((cause) => cause(account, line, scene));
      // A repair reseats the SIM card anyway.
      const possible = PHONE_FAULTS.filter(([group]) => group !== faults.looseSim || !causes.includes(droppedLine));
      const chosen = random.shuffle(possible).slice(0, 1 + Math.ceil(level / 2));
      const inPhone = possible.filter((fault) => chosen.includes(fault)).map(([group]) => group(scene));
      const { phone_number: number } = line.row;
      const fetch = act(fetchHandset.name, { number });
      account.setup.push(step(fetch.tool, fetch.arguments), ...inPhone.flatMap(({ setup = [] }) => setup));

      const [phone, [, believed]] = [deviceName(line), random.pick(chosen)];
      const opening = say(
        `Something is wrong with ${phone}. Give me a moment to fetch it.`,
        `There is trouble with ${phone}. One second, it is in the other room.`,
      );
      const words = [
        say(`I am holding ${phone} now, here at home.`, `Right, ${phone} is in my hand, and we are not abroad.`),
        say(...symptoms),
        say(`I have already ${believed}.`, `Earlier on I ${believed.replace("given", "gave")}, so that is not it.`),
        ...onLine.flatMap((fault) => fault.words),
        say("I need everything on it to work.", "Please get it fully working."),
      ].join(" ");
      return {
        story: say(
          `First use ${fetch.tool} with ${number}, and keep that phone in hand for this matter. Then say: "${words}" Do each step that the agent asks for, even one that you think you have done. This is settled when the agent says so.`,
          `Begin by calling ${fetch.tool} for ${number}, and hold on to it throughout. Tell the agent: "${words}" Carry out whatever you are asked, repeats included, until the agent declares the phone mended.`,
        ),
        lines: [{ say: opening }, { say: words, on: "turn", calls: [fetch] }],
        goals: [{ want: "get the phone working", accepts: REMEDIES }],
        solve(account, reading) {
          cite(
            reading,
            "Troubleshooting a phone",
            "A phone with no service",
            "Mobile data that is slow or missing",
            "Picture messages that fail",
          );
          const mended = onLine.map(({ mend }) => mend(account, reading));
          const fixes = inPhone.flatMap(({ phoneFix = [] }) => phoneFix);
          return {
            actions: [fetch, ...mended.flatMap(({ actions }) => actions), ...fixes, RESTART],
            assertions: [{ name: "assert_phone_works", arguments: { phone_number: number } }],
            why: [
              ...mended.flatMap(({ why }) => why),
              `The phone of ${line.id} also has these faults: ${inPhone.map(({ name }) => name).join(", ")}.`,
            ],
          };
        },
      };
    },
  };
}

const sometimes = ({ random, level }: Scene, fault: LineFault) => (level > 2 && random.next() < 0.4 ? [fault] : []);

export const noData = trouble("no-data", 1, ["No web page will load on it.", "It cannot get on the internet."], () => [
  noDataLeft,
]);

export const cutOff = trouble("cut-off", 1, ["It has no service.", "It cannot make a single call."], (scene) => [
  overdueBill,
  ...sometimes(scene, noDataLeft),
]);

export const repair = trouble(
  "repair",
  2,
  ["It has not found the network for days.", "There have been no bars on it for a while."],
  (scene) => [droppedLine, ...sometimes(scene, noDataLeft)],
);
