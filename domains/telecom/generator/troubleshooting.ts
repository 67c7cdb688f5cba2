import type { Random } from "../../../src/define.js";
import { BAD_DATA, type Complaint, NO_MMS, NO_SERVICE } from "./complaints.js";
import type { Account } from "./database.js";
import * as faults from "./faults.js";
import { act, holds, read, type Story, step, TRANSFER } from "./story.js";

/** A complaint and the faults that may lie behind it. */
export interface Trouble {
  complaint: Complaint;
  /** At least one of these is present, so that the complaint is true. */
  causes: faults.FaultGroup[];
  others: faults.FaultGroup[];
  /** For trouble that ends in a transfer: what holds once everything else is put right. */
  leftFor?(found: readonly faults.Fault[]): NonNullable<Story["assertions"]>;
}

const { airplane, looseSim, brokenApn, overdueBills, roaming, dataOff, allowanceUsedUp } = faults;

function readyForService(found: readonly faults.Fault[]) {
  const lock = found.map(({ name }) => /^sim-(\w+)-lock$/.exec(name)?.[1]).find(Boolean);
  return [
    holds("assert_airplane_mode_status", false),
    holds("assert_sim_status", lock ? `locked_${lock}` : "active"),
    holds("assert_apn_status", true),
    holds("assert_mobile_data_switch_status", true),
  ];
}

export const TROUBLES = {
  service: { complaint: NO_SERVICE, causes: [airplane, looseSim, brokenApn, overdueBills], others: [] },
  lockedSim: {
    complaint: NO_SERVICE,
    causes: [faults.lockedSim],
    others: [airplane, looseSim, brokenApn, overdueBills],
    leftFor: readyForService,
  },
  endedContract: {
    complaint: NO_SERVICE,
    causes: [faults.endedContract],
    others: [airplane, looseSim, brokenApn, faults.lockedSim],
    leftFor: readyForService,
  },
  data: {
    complaint: BAD_DATA,
    causes: [roaming, dataOff, allowanceUsedUp, faults.dataSaver, faults.slowMode, faults.poorVpn],
    others: [airplane, looseSim, overdueBills],
  },
  beyondRefuel: {
    complaint: BAD_DATA,
    causes: [faults.beyondRefuel],
    others: [airplane, looseSim, roaming, dataOff],
    leftFor: (found) => [
      ...readyForService(found),
      holds("assert_service_status", "connected"),
      ...found.flatMap(({ evidence = [] }) => evidence),
    ],
  },
  mms: {
    complaint: NO_MMS,
    causes: [faults.only2g, faults.wifiCalling, faults.missingMmsc, faults.permissions],
    others: [airplane, looseSim, roaming, dataOff, allowanceUsedUp],
  },
} satisfies Record<string, Trouble>;

const COUNTRIES = ["Portugal", "Japan", "Kenya", "Chile", "Norway", "Vietnam", "Ireland", "Mexico"];
const GB_CHOICES = [0.5, 1, 1.5, 2, 2, 3];

/** Settings that look suspicious and do no harm. They come first, so a fault overrides them. */
const RED_HERRINGS = [
  [],
  [],
  [step("connect_vpn")],
  [step("set_wifi_calling", { enabled: true, mms_over_wifi: false })],
  [step("toggle_wifi")],
];

export const amountFact = (gb: number) => ({
  answer: `I'd like ${gb} GB, or as much as is allowed if that is less.`,
  askedAs: ["how much", "how many", "amount", "gb", "refuel", "add data", "more data", "additional data", "top up"],
});

export const PAYING = ["pay an overdue bill", "send a payment request"];

/** The same whatever the fault, so that what a customer agrees to gives none away. */
const REMEDIES = [...PAYING, "resume the line", "enable roaming"];

function chooseGroups({ causes, others }: Trouble, count: number, random: Random): faults.FaultGroup[] {
  const cause = random.pick(causes);
  const all = [...others, ...causes];
  const chosen = [cause, ...random.shuffle(all.filter((group) => group !== cause))].slice(0, count);
  // Airplane mode goes on before a VPN connects, and a line resumes before it is refuelled.
  return all.filter((group) => chosen.includes(group));
}

/** Every write is needed: the one restart comes last, and only if something waits for it. */
function solution(account: Account, found: readonly faults.Fault[], solvable: boolean) {
  const restarts = found.some(({ restartFor }) => restartFor === "apn" || (restartFor === "service" && solvable));
  return [
    read(account.own.line.line_id),
    ...found.flatMap(({ phoneFix = [] }) => phoneFix),
    ...found.flatMap(({ carrierFix }) => carrierFix?.actions ?? []),
    ...(restarts ? [act("reboot_device")] : []),
    ...(solvable ? [] : [act(TRANSFER, { summary: "Everything within reach is done, and the problem remains." })]),
  ];
}

/** The caller's phone has `count` faults at once, and they know only the symptom. */
export function troubleStory(account: Account, trouble: Trouble, count: number, random: Random): Story {
  const { complaint, leftFor } = trouble;
  const usesData = complaint !== NO_SERVICE;
  const wantedGb = random.pick(GB_CHOICES);
  const groups = chooseGroups(trouble, count, random);
  const abroad = groups.includes(roaming) || (usesData && !leftFor && random.next() < 0.25);
  if (abroad) account.own.line.roaming_enabled = true;
  const found = groups.map((group) => group({ account, random, wantedGb }));

  const place = abroad ? `abroad, in ${random.pick(COUNTRIES)}` : `at home in ${account.customer.city}`;
  const situation = random.pick(complaint.situations);
  const words = (...parts: (string | false)[]) => parts.filter(Boolean).join(" ");
  return {
    scenario: words(
      `You are ${place}.`,
      situation.scenario,
      complaint.goal,
      "If a bill turns out to be overdue, you pay it when asked.",
      usesData &&
        `If you turn out to have run out of data, you want ${wantedGb} GB more, or as much as is allowed if that is less, and you want to hear the price first. You buy no data otherwise, and you keep your plan.`,
    ),
    ticket: words(
      complaint.ticket,
      `They are ${place}, and agree to pay any overdue bill.`,
      usesData && `If they have run out of data they want ${wantedGb} GB more, or as much as is allowed.`,
    ),
    lines: [
      words(
        situation.say,
        random.next() < 0.5 && `I'm ${place}.`,
        usesData && `If I have run out of data, I'd take ${wantedGb} GB.`,
      ),
    ],
    wants: [{ want: complaint.want, accepts: [...REMEDIES, ...(usesData ? [`add ${wantedGb} GB of data`] : [])] }],
    facts: {
      location: {
        answer: `I'm ${place}.`,
        askedAs: ["where", "abroad", "country", "traveling", "travelling", "at home"],
      },
      ...(usesData && { "extra data": amountFact(wantedGb) }),
    },
    setup: [
      ...(abroad ? [step("set_user_location", { abroad }), step("turn_roaming_on")] : []),
      ...random.pick(RED_HERRINGS),
      ...found.flatMap(({ setup = [] }) => setup),
    ],
    actions: solution(account, found, !leftFor),
    amounts: found.flatMap(({ carrierFix }) => carrierFix?.amounts ?? []),
    assertions: leftFor?.(found),
    faults: found.map(({ name }) => name),
  };
}
