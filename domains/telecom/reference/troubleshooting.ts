import { call, type Dialogue, say } from "../../common/dialogue.js";
import { MAX_REFUEL_GB } from "../carrier.js";
import type { LineRecord } from "../records.js";
import { overrunOf, refuel, resume } from "./account.js";
import { type Caller, idsOf, type Outcome, operate, type PhoneStep } from "./caller.js";
import { STEPS } from "./phone-steps.js";

export type Symptom = "service" | "data" | "mms";

interface Remedy {
  look: PhoneStep;
  wrong: RegExp;
  fix: PhoneStep;
}

const MODE: Remedy = { look: STEPS.mode, wrong: /_only/, fix: STEPS.bestMode };

/** What is left to try once the phone has service and data, and the test that ends the search. */
const LAST_MILE = {
  data: {
    test: STEPS.speed,
    passes: /rated Excellent/,
    done: "Your mobile data is back at full speed.",
    remedies: [
      { look: STEPS.saver, wrong: /saver is on/, fix: STEPS.saverOff },
      MODE,
      { look: STEPS.vpn, wrong: /performance is poor/, fix: STEPS.vpnOff },
    ],
  },
  mms: {
    test: STEPS.mms,
    passes: /message was sent/,
    done: "Your picture messages are working again.",
    remedies: [
      MODE,
      { look: STEPS.wifiCalling, wrong: /calling is on/, fix: STEPS.wifiCallingOff },
      { look: STEPS.permissions, wrong: /messaging: (?!sms, storage)/, fix: STEPS.grant },
      { look: STEPS.apn, wrong: /not set/, fix: STEPS.resetApn },
    ],
  },
};

const CONNECTED = /Connection: connected/;

/** Fixes all that can be fixed, even when something else will need a person. Gives the last network status. */
function* restoreService(caller: Caller, line: LineRecord): Dialogue<{ network: string; obstacle?: string }> {
  let network = yield* operate(caller, STEPS.network);
  if (!/Connection: /.test(network)) return { network, obstacle: "I could not get a reading from the phone." };
  if (CONNECTED.test(network)) return { network };
  if (/Airplane mode is on/.test(network)) yield* operate(caller, STEPS.airplaneOff);
  if (/not detected/.test(network)) yield* operate(caller, STEPS.reseatSim);
  if (/APN name: broken/.test(yield* operate(caller, STEPS.apn))) yield* operate(caller, STEPS.resetApn);
  if (line.status === "Suspended") {
    const obstacle = yield* resume(caller, line);
    if (obstacle) return { network, obstacle };
    yield* operate(caller, STEPS.restart);
  }
  network = yield* operate(caller, STEPS.network);
  if (CONNECTED.test(network)) return { network };
  return { network, obstacle: /locked/.test(network) ? "The SIM card is locked." : "The phone still has no service." };
}

function* isAbroad({ solo }: Caller, request: string): Dialogue<boolean> {
  const known = solo || /\babroad\b|\bat home\b/i.test(request);
  return /\babroad\b/i.test(known ? request : yield* say("Where are you at the moment?"));
}

/** Gives the reason that data cannot be brought back, if there is one. */
function* restoreData(
  caller: Caller,
  line: LineRecord,
  network: string,
  request: string,
): Dialogue<string | undefined> {
  if (/Mobile data is off/.test(network)) yield* operate(caller, STEPS.dataOn);
  if (yield* isAbroad(caller, request)) {
    if (/roaming is off/.test(network)) yield* operate(caller, STEPS.roamingOn);
    if (!line.roaming_enabled) yield* call("enable_roaming", idsOf(caller, line));
  }
  const overrun = yield* overrunOf(caller, line);
  if (overrun < 0) return undefined;
  if (overrun >= MAX_REFUEL_GB - line.data_refueling_gb) return "The line has used more data than a refuel can cover.";
  yield* refuel(caller, line, request);
  return (yield* overrunOf(caller, line)) < 0 ? undefined : "The line has no data left.";
}

/** Works through the manual from what the phone shows: service first, then data, then the symptom itself. */
export function* troubleshoot(caller: Caller, line: LineRecord, symptom: Symptom, request: string): Dialogue<Outcome> {
  const { network, obstacle } = yield* restoreService(caller, line);
  if (obstacle) return { handOver: obstacle };
  if (symptom === "service") return { tell: "Your phone has service now." };
  const noData = yield* restoreData(caller, line, network, request);
  if (noData) return { handOver: noData };

  const { test, passes, done, remedies } = LAST_MILE[symptom];
  if (passes.test(yield* operate(caller, test))) return { tell: done };
  for (const { look, wrong, fix } of remedies) {
    if (!wrong.test(yield* operate(caller, look))) continue;
    yield* operate(caller, fix);
    if (passes.test(yield* operate(caller, test))) return { tell: done };
  }
  return { handOver: "Nothing in the manual solved the problem." };
}
