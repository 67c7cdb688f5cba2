import type { LabelEntry } from "../../src/annotate/labels.js";
import { MessageLink } from "../episode/message-link.js";
import { Badge, Card, words } from "../parts.js";
import type { Route } from "../route.js";

/** What the rules, models and other people said, each under its source. */
export function OtherLabels({ entries, route, error }: { entries: LabelEntry[]; route: Route; error: string }) {
  if (entries.length === 0) return null;
  return (
    <Card title="Other labels">
      {entries.map(({ source, annotator, label: { simulatorError, kind, message, cause, ending, note } }) => {
        const said = [
          simulatorError && `${error.toLowerCase()}: ${simulatorError}`,
          kind && words(kind),
          cause && `cause: ${cause}`,
          ending && `ending: ${words(ending)}`,
        ];
        return (
          <div key={source + annotator}>
            <Badge>{source}</Badge> <b>{annotator}</b> {said.filter(Boolean).join(", ")}{" "}
            {message !== undefined && <MessageLink at={message} route={route} />}
            <p class="prose muted">{note}</p>
          </div>
        );
      })}
    </Card>
  );
}
