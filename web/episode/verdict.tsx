import type { CheckResult } from "../../src/grade/verdict.js";
import { checkTitle, retrievalText } from "../../src/grade/wording.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { Badge, Card, words } from "../parts.js";
import type { Route } from "../route.js";
import { MessageLink } from "./message-link.js";
import { RowDiff } from "./rows.js";

function CheckItem({ check, route }: { check: CheckResult; route: Route }) {
  const { kind, name, passed, counts, detail, messages = [], rows = [], judged } = check;
  const [tone, mark] = passed === null ? ["ungraded", "?"] : passed ? ["passed", "✓"] : ["failed", "✕"];
  const asides = [
    !name.includes(words(kind)) && words(kind),
    !counts && "reported only",
    judged?.by === "recording" && "recorded answer",
  ];
  return (
    <li>
      <span class={`tile ${tone}`} role="img" aria-label={tone}>
        {mark}
      </span>
      <div>
        <b>{checkTitle(check)}</b> <span class="muted">{asides.filter(Boolean).join(", ")}</span>
        <p class="muted">
          {detail} {!passed && messages.map((at) => <MessageLink key={at} {...{ at, route }} />)}
        </p>
        {rows.map(({ table, key, expected, actual }) => (
          <RowDiff key={`${table}/${key}`} of="verdict" table={table} rowKey={key} sides={[expected, actual]} />
        ))}
      </div>
    </li>
  );
}

export function Verdict({ record, route }: Pick<EpisodeView, "record"> & { route: Route }) {
  const { stop, checks, recorded, failure, progress = 0 } = record;
  const isDecisive = ({ counts, passed }: CheckResult) => counts && passed !== true;
  const list = (some: CheckResult[]) => (
    <ul class="checks">
      {some.map((check, at) => (
        <CheckItem key={at} {...{ check, route }} />
      ))}
    </ul>
  );
  const [decisive, others] = [checks.filter(isDecisive), checks.filter((check) => !isDecisive(check))];
  const wasRecorded = typeof recorded?.passed === "boolean" && `recorded as ${recorded.passed ? "passed" : "failed"}`;
  return (
    <Card title="Verdict" aside={wasRecorded}>
      <p title={`The ending was decided by: ${stop.decidedBy}`}>
        <Badge>{words(stop.reason)}</Badge> {stop.detail} {stop.handOff && `Closed with the note: ${stop.handOff}`}
      </p>
      {failure && (
        <p class="failure">
          <Badge tone="failed">{words(failure.kind)}</Badge> {failure.detail}{" "}
          {failure.message !== null && <MessageLink at={failure.message} route={route} />}{" "}
          <span class="muted">
            Put down to the {failure.party}. Progress: {progress.toFixed(2)}.
          </span>
        </p>
      )}
      {failure?.documents && <p class="muted">{retrievalText(failure.documents)}</p>}
      {failure?.explanation && (
        <details>
          <summary>Why the key is right</summary>
          {failure.explanation.split("\n").map((line) => (
            <p key={line}>{line}</p>
          ))}
        </details>
      )}
      {list(decisive)}
      {others.length > 0 && (
        <details open={decisive.length === 0}>
          <summary>
            {decisive.length > 0 ? "Other checks" : "Checks"} ({others.length})
          </summary>
          {list(others)}
        </details>
      )}
    </Card>
  );
}
