import type { Participant } from "../../env/participant.js";
import { linesSaid } from "./script/position.js";

/** A script says its first `lines` lines, and someone else plays the customer from there. */
export function scriptedOpening(script: Participant, lines: number, successor: Participant): Participant {
  return { respond: (view) => (linesSaid(view) < lines ? script : successor).respond(view) };
}
