import { useRef } from "preact/hooks";
import type { Label } from "../../src/annotate/labels.js";
import { CAUSES, ENDINGS, ERROR_KINDS, SEVERITIES, type Severity, wordsOf } from "../../src/annotate/vocabulary.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { useKeys } from "../hooks.js";
import { UNNAMED } from "../labels.js";
import type { RunContext } from "../run/context.js";
import { Choice } from "./choice.js";

/** Stays at the foot of the window, so that an episode can be labelled from any point in it. */
export function LabelBar({ record, route, labels }: EpisodeView & RunContext) {
  const label = labels.own(record.id) ?? {};
  const note = useRef<HTMLTextAreaElement>(null);
  const change = (fields: Label) => labels.change(record.id, fields);
  const rate = (severity: Severity) =>
    change({ simulatorError: severity === label.simulatorError ? undefined : severity });
  const chosen = record.messages.findIndex((_, position) => String(position) === route.message);
  const markChosen = () => change({ message: chosen < 0 || chosen === label.message ? undefined : chosen });
  const severities = wordsOf(SEVERITIES);
  useKeys({
    ...Object.fromEntries(severities.map((severity, at) => [at + 1, () => rate(severity)])),
    m: markChosen,
    n: () => note.current?.focus(),
  });
  const isLabelled = Object.values(label).some((value) => value !== undefined);
  const [state, tone] = labels.failure
    ? ["Not saved", "bad"]
    : labels.isSaving
      ? ["Saving…"]
      : isLabelled
        ? ["Saved", "good"]
        : [];
  return (
    <section class="label-bar" aria-label="Label">
      <div class="field">
        <span>Simulator error</span>
        <div class="severities">
          {severities.map((severity, at) => (
            <button
              key={severity}
              type="button"
              title={SEVERITIES[severity]}
              aria-pressed={label.simulatorError === severity}
              onClick={() => rate(severity)}
            >
              {severity} <kbd>{at + 1}</kbd>
            </button>
          ))}
        </div>
      </div>
      <Choice title="Kind" shortcut="e" meanings={ERROR_KINDS} value={label.kind} onPick={(kind) => change({ kind })} />
      <label class="field" title="Click a message's number, or choose one with , and . and then mark it as the error">
        <span>
          At message <kbd>m</kbd>
        </span>
        <button type="button" disabled={chosen < 0 && label.message === undefined} onClick={markChosen}>
          {label.message ?? (chosen < 0 ? "choose one" : `mark ${chosen}`)}
        </button>
      </label>
      <Choice title="Cause" shortcut="c" meanings={CAUSES} value={label.cause} onPick={(cause) => change({ cause })} />
      <Choice
        title="Ending"
        shortcut="s"
        meanings={ENDINGS}
        value={label.ending}
        onPick={(ending) => change({ ending })}
      />
      <label class="field note">
        <span>
          Note <kbd>n</kbd>
        </span>
        <textarea
          ref={note}
          rows={1}
          value={label.note ?? ""}
          onInput={({ currentTarget }) => change({ note: currentTarget.value || undefined })}
        />
      </label>
      <label class="field">
        <span>Annotator</span>
        <input
          size={10}
          maxLength={200}
          placeholder={UNNAMED}
          value={labels.name}
          onInput={({ currentTarget }) => labels.setName(currentTarget.value)}
        />
      </label>
      <output class={tone}>{state}</output>
    </section>
  );
}
