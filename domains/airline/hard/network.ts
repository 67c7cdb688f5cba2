import type { Random } from "../../../src/define.js";
import { peopleFrom } from "../../common/people.js";
import { Timetable } from "../generator/timetable.js";
import { arrivalDay, type Journey, type Route } from "../journeys.js";
import { kept } from "./draws.js";

const LETTERS = [..."ABCDEFGHJKLMNPQRSTUVWXYZ"];
const SYMBOLS = [...LETTERS, ..."23456789"];

/** What the tasks of one dataset share. The timetable never changes once it is drawn, so no task disturbs another. */
export class Network {
  readonly timetable: Timetable;
  readonly newPerson: ReturnType<typeof peopleFrom>;
  private readonly codes = new Set<string>();
  private readonly byDay = new Map<string, Journey[]>();
  private serial = 1000;

  constructor(private readonly random: Random) {
    this.timetable = new Timetable(random);
    this.newPerson = peopleFrom(random);
  }

  /** The journeys that land on the day they start. They are kept, since every tour asks for hundreds. */
  dayTrips(route: Route, date: string): Journey[] {
    const key = route.origin + route.destination + date;
    const landsInTime = (journey: Journey) => journey.every((flight) => arrivalDay(flight) === date);
    return kept(this.byDay, key, () => this.timetable.journeys(route, date).filter(landsInTime));
  }

  newSerial(): number {
    return ++this.serial;
  }

  /** Six characters, with a digit among them so that it reads as an id. */
  newCode(): string {
    const { random } = this;
    const rest = Array.from({ length: 4 }, () => random.pick(SYMBOLS));
    const code = [random.pick(LETTERS), random.int(2, 9), ...rest].join("");
    if (this.codes.has(code)) return this.newCode();
    this.codes.add(code);
    return code;
  }
}

const networks = new WeakMap<Random, Network>();

/** A dataset has one source of chance, so that stands for it. */
export function networkOf({ random }: { random: Random }): Network {
  const network = networks.get(random) ?? new Network(random);
  networks.set(random, network);
  return network;
}
