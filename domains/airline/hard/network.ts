import type { Random } from "../../../src/define.js";
import type { Scene } from "../../common/hard/part.js";
import type { Rulebook } from "../../common/hard/rulebook.js";
import { peopleFrom } from "../../common/people.js";
import { Timetable } from "../generator/timetable.js";

const LETTERS = [..."ABCDEFGHJKLMNPQRSTUVWXYZ"];
const SYMBOLS = [...LETTERS, ..."23456789"];

/** What the tasks of one dataset share. The timetable never changes once it is drawn, so no task disturbs another. */
class Network {
  readonly timetable: Timetable;
  readonly newPerson: ReturnType<typeof peopleFrom>;
  private readonly codes = new Set<string>();
  private serial = 1000;

  constructor(private readonly random: Random) {
    this.timetable = new Timetable(random);
    this.newPerson = peopleFrom(random);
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

const networks = new WeakMap<Rulebook, Network>();

/** A dataset has one rulebook, so that stands for it. */
export function networkOf({ book, random }: Pick<Scene, "book" | "random">): Network {
  const network = networks.get(book) ?? new Network(random);
  networks.set(book, network);
  return network;
}
