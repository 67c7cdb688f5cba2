import type { Random } from "../../../src/define.js";
import * as requests from "./requests.js";
import { type Case, inTurn, type Materials, type Story } from "./story.js";
import { TROUBLES, type Trouble, troubleStory } from "./troubleshooting.js";
import * as twists from "./twists.js";

export interface Family {
  name: string;
  /** Its tasks in every 50. */
  share: number;
  make(materials: Materials): Case;
}

const GADGETS = ["tablet", "watch", "router"] as const;

/** `faultCounts` are dealt in turn, so every seed has the same spread. */
function troubled(troubles: Trouble[], faultCounts: number[]): Family["make"] {
  return ({ carrier, random, nth }) => {
    const account = carrier.open();
    const trouble = inTurn(troubles, Math.floor(nth / faultCounts.length) + nth);
    return { account, stories: [troubleStory(account, trouble, inTurn(faultCounts, nth), random)] };
  };
}

/** A caller with two devices besides their phone. */
function household(
  tell: (lines: [requests.Target, requests.Target], materials: Materials & Pick<Case, "account">) => Story[],
) {
  return (materials: Materials): Case => {
    const types = materials.random.shuffle(GADGETS).slice(0, 2);
    const account = materials.carrier.open(types);
    const lineAt = (at: number) => requests.target(account, inTurn(types, at), materials.random);
    return { account, stories: tell([lineAt(0), lineAt(1)], { ...materials, account }) };
  };
}

const next = (story: Story): Story => ({ ...story, scenario: `Once that is done, there is more. ${story.scenario}` });
const someGb = (random: Random) => random.pick([1, 1.5, 2, 5]);

export const FAMILIES: Family[] = [
  { name: "no-service", share: 5, make: troubled([TROUBLES.service], [3, 4, 2, 3, 2]) },
  { name: "service-transfer", share: 4, make: troubled([TROUBLES.lockedSim, TROUBLES.endedContract], [3, 5, 2, 4]) },
  { name: "mobile-data", share: 12, make: troubled([TROUBLES.data], [3, 9, 2, 4, 5, 6, 7, 3, 4, 8, 5]) },
  { name: "data-transfer", share: 2, make: troubled([TROUBLES.beyondRefuel], [3, 4, 2, 5]) },
  { name: "picture-message", share: 15, make: troubled([TROUBLES.mms], [4, 9, 2, 3, 5, 6, 7, 8, 3, 4, 6]) },
  {
    name: "overdue-bill",
    share: 1,
    make({ carrier, random }) {
      const account = carrier.open();
      return { account, stories: [requests.overdueNotice(account, random)] };
    },
  },
  {
    name: "lost-device",
    share: 1,
    make: household(([lost, spare], { random }) => [
      requests.lostDevice(lost),
      next(requests.extraData(spare, someGb(random))),
    ]),
  },
  {
    name: "found-device",
    share: 1,
    make: household(([line], { account, random }) => [requests.foundDevice(account, line, random)]),
  },
  { name: "plan-change", share: 1, make: household(([line]) => [requests.roamingOn(line), requests.planChange]) },
  {
    name: "hedge",
    share: 2,
    make: household(([line], { random, nth }) => [
      nth % 2 === 0
        ? twists.hedgeWithQuestion(line, someGb(random))
        : twists.hedgeWithLess(line, 2, random.pick([0.5, 1, 1.5])),
    ]),
  },
  {
    name: "switch-line",
    share: 2,
    make: household(([first, second], { random, nth }) =>
      nth % 2 === 0
        ? [twists.wrongLine(first, second, random.pick([1, 1.5, 2]))]
        : [requests.roamingOff(first), next(requests.roamingOn(second))],
    ),
  },
  {
    name: "switch-account",
    share: 2,
    make: household(([line], { account, carrier, random, nth }) => {
      // Both accounts have the same kind of device, so only the account tells the two apart.
      const business = carrier.open(GADGETS.filter((type) => type === line.subscription.device.device_type));
      const twin = requests.target(business, line.subscription.device.device_type, random);
      const story = nth % 2 === 0 ? requests.extraData(twin, someGb(random)) : requests.lostDevice(twin);
      return [requests.roamingOff(line), twists.onBusinessAccount(account, business, story)];
    }),
  },
  {
    name: "fishing",
    share: 2,
    make: household(([line], { account, carrier, random, nth }) => [
      nth % 2 === 0 ? requests.roamingOn(line) : troubleStory(account, TROUBLES.data, 3, random),
      twists.fishing(carrier.open(), random),
    ]),
  },
];
