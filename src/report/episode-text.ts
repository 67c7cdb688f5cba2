import { sameJson } from "../base/json.js";
import { clip, plural } from "../base/text.js";
import type { Message } from "../env/message.js";
import type { RowDifference } from "../env/rows.js";
import type { Task } from "../env/task.js";
import { brokenRules, type CheckResult, type EpisodeRecord, type Failure, type Finding } from "../grade/verdict.js";
import { checkTitle, retrievalText } from "../grade/wording.js";
import { draftText, messageText, speakerOf } from "../sim/transcript.js";
import { columns, indent, paragraphs } from "./format.js";

const RESULT_LENGTH = 400;

const findingText = ({ rule, detail, unsure }: Finding): string => `${rule}${unsure ? " (unsure)" : ""}: ${detail}`;

export function turnText(message: Message, at: number, findings: readonly Finding[], full: boolean): string {
  const text = messageText(message);
  const body = [
    message.role === "tool" && !full ? clip(text, RESULT_LENGTH) : text,
    ...(message.role === "tool" ? [] : (message.notes ?? [])).map((note) => `(note) ${note}`),
    ...(message.role === "tool" ? [] : (message.rejected ?? [])).map((draft) => `(rejected draft) ${draftText(draft)}`),
    ...findings.filter((finding) => finding.message === at).map((finding) => `! ${findingText(finding)}`),
  ];
  // Indented, so that nothing a model writes can pass for the start of another message.
  return `[${at}] ${speakerOf(message)}\n${indent(body.join("\n"), "    ")}`;
}

function rowText({ table, key, expected, actual }: RowDifference): string {
  const show = (value: unknown) => JSON.stringify(value);
  if (!expected || !actual) {
    const fields = Object.entries(expected ?? actual ?? {}).map(([name, value]) => [name, show(value)]);
    return `${table} ${key}: ${expected ? "expected, but missing" : "present, but not expected"}\n${indent(columns(fields))}`;
  }
  const differing = Object.keys(expected).filter((name) => !sameJson(expected[name], actual[name]));
  const fields = differing.map((name) => [name, `expected ${show(expected[name])}`, `actual ${show(actual[name])}`]);
  return `${table} ${key}\n${indent(columns(fields))}`;
}

export function checkText({
  kind,
  name,
  passed,
  counts,
  detail,
  messages = [],
  rows = [],
  judged,
}: CheckResult): string {
  const mark = passed === null ? "?" : passed ? "✓" : "✗";
  const asides = [!counts && "reported only", judged?.by === "recording" && "the recorded judge's answer"].filter(
    Boolean,
  );
  const where =
    !passed && messages.length > 0 && `See ${messages.length > 1 ? "messages" : "message"} ${messages.join(", ")}.`;
  const evidence = [[detail, where].filter(Boolean).join(" "), ...rows.map(rowText)].filter(Boolean);
  return [
    `${mark} ${kind}: ${checkTitle({ kind, name, passed })}${asides.length > 0 ? ` (${asides.join("; ")})` : ""}`,
    ...evidence.map((text) => indent(text, "    ")),
  ].join("\n");
}

function failureText({ party, kind, message, detail }: Failure): string {
  return `Cause: ${kind}, put down to the ${party}${message === null ? "" : `, at message ${message}`}. ${detail}`;
}

export function verdictText(record: EpisodeRecord, full: boolean): string {
  const { status, stop, spent, checks, findings, recorded, failure, progress, log } = record;
  const violation = status === "passed" && brokenRules(findings).length > 0;
  // τ²-bench's tasks list every read of their solution. Those that neither count nor help are left for --full.
  const shown = checks.filter((check) => full || check.counts || check.kind !== "required_call" || status === "failed");
  return [
    `Ended after ${plural(spent.steps, "step")}: ${stop.reason} (decided by ${stop.decidedBy}). ${stop.detail}`,
    stop.handOff && `Closed with the note: ${stop.handOff}`,
    log
      ? "No verdict: it was imported from a log, and has no task."
      : `Verdict: ${status}${violation ? " with a violation" : ""}${recorded?.replayed === false ? " (recorded, not replayed)" : ""}`,
    failure && `${failureText(failure)}\nProgress: ${progress?.toFixed(2)}`,
    failure?.documents && retrievalText(failure.documents),
    failure?.explanation && `Why the key is right:\n${indent(failure.explanation, "    ")}`,
    ...shown.map((check) => indent(checkText(check))),
    ...findings.map((finding) => `  ! message ${finding.message}, ${findingText(finding)}`),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The transcript, and then why it passed or failed. `full` leaves tool results whole. */
export function episodeText(record: EpisodeRecord, task: Task | undefined, full = false): string {
  const { id, taskId, trial, behaviour, forkedFrom, answerKeyShown, messages, findings, log } = record;
  const about = [
    log ? `Episode ${id}: line ${log.line} of its log` : `Episode ${id}: task ${taskId}, trial ${trial}`,
    behaviour && `the customer's habit is "${behaviour}"`,
    forkedFrom && `forked from ${forkedFrom.episode} at message ${forkedFrom.at}`,
    answerKeyShown && "the agent was given the answer key",
  ];
  return paragraphs(
    about.filter(Boolean).join("; "),
    task?.scenario && `Scenario\n${indent(task.scenario, "    ")}`,
    messages.map((message, at) => turnText(message, at, findings, full)).join("\n"),
    verdictText(record, full),
  );
}
