import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { Card } from "../parts.js";

/** Texts that open on a click. Empty ones are left out. */
function Folds({ texts }: { texts: Record<string, string | undefined> }) {
  return (
    <div class="folds">
      {Object.entries(texts).map(
        ([name, text]) =>
          text && (
            <details key={name}>
              <summary>{name}</summary>
              <p class="prose">{text}</p>
            </details>
          ),
      )}
    </div>
  );
}

/** What the episode was about: its task, or what its log says beside the messages. */
export function Background({ task, record: { log }, policy }: EpisodeView & { policy: string }) {
  if (log) {
    const fields = Object.entries(log.fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    return (
      <Card title="Log" aside="with no task, and so no verdict">
        <Folds texts={{ "System prompt": log.instructions, Fields: fields.join("\n"), Policy: policy }} />
      </Card>
    );
  }
  const { scenario, persona, ticket, description, actions } = task;
  const solution = actions.map((action) => `${action.tool} ${JSON.stringify(action.arguments)}`).join("\n\n");
  return (
    <Card title="Task">
      <p class="prose scenario">{scenario}</p>
      <Folds
        texts={{
          Persona: persona,
          Ticket: ticket,
          Description: description,
          "Reference solution": solution,
          Policy: policy,
        }}
      />
    </Card>
  );
}
