import { groupBy } from "../../src/base/collections.js";
import type { CheckResult } from "../../src/grade/verdict.js";
import { checkTitle, retrievalText } from "../../src/grade/wording.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { Badge, Card, words } from "../parts.js";
import type { Route } from "../route.js";
import { type Cause, causesIn } from "./causes.js";
import { MessageLink } from "./message-link.js";
import { ArgumentDiff, RowDiff } from "./rows.js";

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

function Causes({ causes, route }: { causes: Cause[]; route: Route }) {
  return (
    <ol class="causes" aria-label="Causes">
      {groupBy(causes, ({ kind, detail }) => [kind, detail]).map((alike, at) => {
        const [{ kind, detail, message, call }] = alike;
        return (
          <li key={at}>
            <Badge tone="failed">{words(kind)}</Badge> {detail}{" "}
            {alike.map(
              (one) => one.message !== null && <MessageLink key={one.message} at={one.message} route={route} />,
            )}
            {message === null && call && <ArgumentDiff {...call} />}
          </li>
        );
      })}
    </ol>
  );
}

export function Verdict({ record, route }: Pick<EpisodeView, "record"> & { route: Route }) {
  const { stop, checks, recorded, failure, progress = 0 } = record;
  const causes = causesIn(record);
  const withoutCauses = (detail = "") => causes.reduce((rest, cause) => rest.replace(cause.detail, ""), detail);
  const isDecisive = ({ counts, passed }: CheckResult) => counts && passed !== true;
  const list = (some: CheckResult[]) => (
    <ul class="checks">
      {some.map((check, at) => (
        <CheckItem key={at} check={{ ...check, detail: withoutCauses(check.detail) }} route={route} />
      ))}
    </ul>
  );
  const [decisive, others] = [checks.filter(isDecisive), checks.filter((check) => !isDecisive(check))];
  const wasRecorded = typeof recorded?.passed === "boolean" && `recorded as ${recorded.passed ? "passed" : "failed"}`;
  return (
    <Card title={record.log ? "Ending and findings" : "Verdict"} aside={wasRecorded}>
      <p title={`The ending was decided by: ${stop.decidedBy}`}>
        <Badge>{words(stop.reason)}</Badge> {stop.detail} {stop.handOff && `Closed with the note: ${stop.handOff}`}
      </p>
      {failure && (
        <p class="muted">
          Put down to the {failure.party}. Progress: {progress.toFixed(2)}.
        </p>
      )}
      {causes.length > 0 && <Causes {...{ causes, route }} />}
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
