import { InputError } from "../base/errors.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { REJECTED } from "../llm/model.js";

const FEWEST = 3;

const wasRejected = ({ status, stop }: EpisodeRecord): boolean =>
  status === "lost" && stop.party === "provider" && stop.detail.includes(REJECTED);

/** Notices a server that rejects something in every episode, in words that do not say what. */
export class Rejections {
  private inARow = 0;

  /** A rejection ends an episode early, so rare ones can come in a row. They cannot fill every lane. */
  constructor(private readonly lanes: number) {}

  /** Throws when the run should stop. An episode that is rejected again counts for nothing, or it could block the rest. */
  note(record: EpisodeRecord, earlier: EpisodeRecord | undefined): void {
    if (!wasRejected(record)) this.inARow = 0;
    else if (!(earlier && wasRejected(earlier)) && ++this.inARow >= Math.max(FEWEST, this.lanes)) {
      const cause = record.stop.detail.replace(/^.*?: /, "");
      const role = /^The (\w+) model/.exec(cause)?.[1] ?? "agent";
      throw new InputError({
        problem: `${this.inARow} episodes in a row were lost. ${cause}`,
        fix: `Check --${role}-llm-args and --${role}-api against what that server takes.`,
      });
    }
  }
}
