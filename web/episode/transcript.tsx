import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { clip } from "../../src/base/text.js";
import type { PartyMessage, ToolMessage } from "../../src/env/message.js";
import type { FailureCause } from "../../src/grade/verdict.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { draftText, shownCall } from "../../src/sim/transcript.js";
import { Badge, Notice, words } from "../parts.js";
import type { RunContext } from "../run/context.js";
import { causesIn } from "./causes.js";
import { choosing } from "./message-link.js";
import { ArgumentDiff, RowDiff } from "./rows.js";

const PREVIEW_LENGTH = 240;

function indented(text: string): string {
  try {
    const value: unknown = JSON.parse(text);
    // A number too long for a double would come back as another number.
    return typeof value === "object" && !/[:,[]\s*-?\d{16}/.test(text) ? JSON.stringify(value, null, 2) : text;
  } catch {
    return text;
  }
}

function Result({ name, content, error, blocked }: ToolMessage) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class={error ? "result refused" : "result"} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {blocked && <Badge tone="paused">blocked</Badge>}{" "}
        <code>{isOpen ? name : clip(content, PREVIEW_LENGTH) || "(empty)"}</code>
      </summary>
      {isOpen && <pre>{indented(content)}</pre>}
    </details>
  );
}

function Speech({ content, toolCalls }: PartyMessage) {
  if (!toolCalls) return <p class="said">{content || <span class="muted">(empty)</span>}</p>;
  return (
    <>
      {content && <p class="unheard">(unheard) {content}</p>}
      {toolCalls.map(shownCall).map(([name, args], at) => (
        <code key={at} class="call">
          <b>{name}</b> {args}
        </code>
      ))}
    </>
  );
}

interface Remark extends Pick<FailureCause, "detail" | "call"> {
  tone: string;
  name: string;
}

export function Transcript(props: EpisodeView & RunContext & { chosen?: number }) {
  const { record, changes, route, labels, blind, chosen } = props;
  const { messages, inherited, findings, stop } = record;
  const marked = labels.own(record.id);
  const causes = causesIn(record);

  const remarksAt = (at: number): Remark[] => {
    const here = causes.filter(({ message }) => message === at);
    return [
      ...here.map(({ kind, isFirst, detail, call }) => ({
        tone: "failed",
        name: `${isFirst ? "first wrong step: " : ""}${words(kind)}`,
        detail,
        call,
      })),
      ...findings
        .filter(({ message, detail }) => message === at && !here.some((cause) => cause.detail.endsWith(detail)))
        .map(({ rule, detail, unsure }) => ({
          tone: unsure ? "paused" : "failed",
          name: `${words(rule)}${unsure ? " (unsure)" : ""}`,
          detail,
        })),
      ...(stop.loop?.from === at ? [{ tone: "paused", name: "loop", detail: "The repeating starts here." }] : []),
    ];
  };
  return (
    <section class="card" aria-label="Conversation">
      {"reason" in changes && (
        <Notice>
          What each call changed is not shown. {changes.reason} {changes.cause}
        </Notice>
      )}
      <ol class="transcript">
        {messages.map((message, at) => {
          const isResult = message.role === "tool";
          const changed = ("byResult" in changes && changes.byResult[at]) || [];
          const remarks: Remark[] = [
            ...((!isResult && message.notes) || []).map((detail) => ({ tone: "", name: "note", detail })),
            ...((!isResult && message.rejected) || []).map((draft) => ({
              tone: "paused",
              name: "rejected draft",
              detail: draftText(draft),
            })),
            ...(blind ? [] : remarksAt(at)),
            ...(marked?.message === at
              ? [{ tone: "info", name: "your label", detail: words(marked.kind ?? "the error") }]
              : []),
          ];
          const looks = [isResult ? "tool" : message.role, chosen === at && "chosen"];
          return (
            <li key={at} id={`message-${at}`} class={looks.filter(Boolean).join(" ")}>
              <a
                class="speaker"
                {...choosing(at, route)}
                title={at < inherited ? "Given before the episode began" : undefined}
              >
                <span>{at}</span> {!isResult && message.role}
              </a>
              <div>
                {isResult ? <Result {...message} /> : <Speech {...message} />}
                {changed.map(({ table, key, before, after }) => (
                  <RowDiff key={`${table}/${key}`} of="call" table={table} rowKey={key} sides={[before, after]} />
                ))}
                {remarks.map(({ tone, name, detail, call }, nth) => (
                  <Fragment key={nth}>
                    <p class="remark">
                      <Badge tone={tone}>{name}</Badge> {detail}
                    </p>
                    {call && <ArgumentDiff {...call} />}
                  </Fragment>
                ))}
              </div>
            </li>
          );
        })}
      </ol>
      {messages.length === 0 && <p class="muted">This episode has no messages.</p>}
    </section>
  );
}
