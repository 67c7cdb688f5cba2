import { useRef } from "preact/hooks";
import type { Label } from "../../src/annotate/labels.js";
import { CAUSES, ENDINGS, ERROR_KINDS, SEVERITIES, type Severity, wordsOf } from "../../src/annotate/vocabulary.js";
import { plural } from "../../src/base/text.js";
import { useKeys } from "../keys.js";
import { Choice } from "./choice.js";
import type { Labels } from "./labels.js";

interface Props {
  episode: string;
  /** The position of the chosen message. */
  chosen?: number;
  labels: Labels;
  /** What the error of the customer's side is called. */
  error: string;
}

const DELAYS = { saving: ["Saving…"], failed: ["Not saved", "bad"] };

function Clear({
  what,
  shortcut,
  isSet,
  onClick,
}: {
  what: string;
  shortcut: string;
  isSet: boolean;
  onClick(): void;
}) {
  const name = `Clear ${what}`;
  return (
    <button
      type="button"
      class="clear"
      title={`${name} (${shortcut})`}
      aria-label={name}
      disabled={!isSet}
      onClick={onClick}
    >
      ×
    </button>
  );
}

/** Stays at the foot of the window, so that an episode can be labelled from any point in it. */
export function LabelBar({ episode, chosen, labels, error }: Props) {
  const { annotator, people } = labels;
  const label = labels.own(episode) ?? {};
  const note = useRef<HTMLTextAreaElement>(null);
  const change = (fields: Label) => labels.change(episode, fields);
  // Clearing has a key of its own, so that a key or a click too many takes nothing away.
  const rate = (simulatorError?: Severity) => change({ simulatorError });
  const mark = () => chosen !== undefined && change({ message: chosen });
  const unmark = () => change({ message: undefined });
  const severities = wordsOf(SEVERITIES);
  useKeys({
    ...Object.fromEntries([undefined, ...severities].map((severity, at) => [at, () => rate(severity)])),
    m: mark,
    M: unmark,
    n: () => note.current?.focus({ preventScroll: true }),
  });
  const unsigned = labels.unsigned().length;
  const delay = labels.delay(episode);
  const [state, tone] = delay ? DELAYS[delay] : labels.own(episode) ? ["Saved", "good"] : [];
  return (
    <section class="label-bar" aria-label="Label">
      <div class="field">
        <span>{error}</span>
        <div class="buttons">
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
          <Clear
            what={`the ${error.toLowerCase()}`}
            shortcut="0"
            isSet={label.simulatorError !== undefined}
            onClick={() => rate()}
          />
        </div>
      </div>
      <Choice title="Kind" shortcut="e" meanings={ERROR_KINDS} value={label.kind} onPick={(kind) => change({ kind })} />
      <div class="field" title="Click a message's number, or choose one with , and . and then mark it as the error">
        <span>
          At message <kbd>m</kbd>
        </span>
        <div class="buttons">
          <button type="button" disabled={chosen === undefined} onClick={mark}>
            {label.message ?? (chosen === undefined ? "choose one" : `mark ${chosen}`)}
          </button>
          <Clear what="the marked message" shortcut="Shift+M" isSet={label.message !== undefined} onClick={unmark} />
        </div>
      </div>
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
          size={13}
          maxLength={200}
          placeholder={annotator.standIn}
          list="people"
          value={annotator.typed}
          onInput={({ currentTarget }) => annotator.setTyped(currentTarget.value)}
        />
      </label>
      <datalist id="people">
        {people.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {unsigned > 0 && (
        <button type="button" class="sign" onClick={labels.sign}>
          Move your {plural(unsigned, "unnamed label")} to this name
        </button>
      )}
      <output class={tone}>{state}</output>
    </section>
  );
}
