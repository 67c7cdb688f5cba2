import { Notice } from "../parts.js";
import { discardFailed, failures, outbox, retry } from "./outbox.js";

/** Shows on every page, for as long as a label of any run cannot be saved. */
export function Unsaved() {
  outbox.use();
  if (failures.size === 0) return null;
  const [lead, them] = failures.size === 1 ? ["A label is", "it"] : [`${failures.size} labels are`, "them"];
  return (
    <Notice tone="error">
      {lead} not saved yet. This browser keeps {them} and goes on trying. {[...new Set(failures.values())].join(" ")}{" "}
      <button type="button" onClick={retry}>
        Try again
      </button>{" "}
      <button type="button" onClick={() => confirm(`${lead} not saved. Discard ${them} for good?`) && discardFailed()}>
        Discard
      </button>
    </Notice>
  );
}
