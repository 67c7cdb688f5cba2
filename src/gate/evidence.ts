import { isUtterance } from "../env/message.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { requirementText } from "../report/compliance-text.js";
import { checkText, turnText } from "../report/episode-text.js";
import { lines, paragraphs, rateText, shellWord } from "../report/format.js";
import { briefCause } from "../report/summary-text.js";
import { episodeId, isOwn } from "../sim/episode.js";
import { outlineOf } from "../store/outline.js";
import type { RunFile } from "../store/run-file.js";
import { type FailedCheck, failedChecksOf, isSameCheck, labelText } from "../summary/compliance.js";
import { isGraded } from "../summary/summary.js";
import type { GateFailure, Ruling } from "./ruling.js";

const TURNS_SHOWN = 3;

/** The positions of the messages at which an episode failed these checks, in order. Empty if it left something undone. */
export function faultsIn({ checks, stop }: EpisodeRecord, failures: readonly FailedCheck[]): number[] {
  const failed = checks.filter((check) => !check.passed && failures.some((failure) => isSameCheck(check, failure)));
  const positions = failed.flatMap(({ kind, messages = [] }) =>
    kind === "ending" && stop.loop ? stop.loop.from : messages,
  );
  return [...new Set(positions)].sort((a, b) => a - b);
}

/** Each message at fault after what the customer had last said, or else where the agent left off. */
function turnsText(record: EpisodeRecord, failures: readonly FailedCheck[]): string {
  const { messages, findings, stop } = record;
  const faults = faultsIn(record, failures);
  const own = faults.filter((at) => isOwn(record, at));
  const last = messages.findLastIndex(({ role }) => role === "agent" || stop.outcome !== "graded");
  const chosen = faults.length === 0 ? [last] : own.length > 0 ? own : faults;
  const heardBefore = (at: number) => messages.slice(0, at).findLastIndex((message) => isUtterance(message, "user"));
  const shown = new Set(chosen.slice(0, TURNS_SHOWN).flatMap((at) => [heardBefore(at), at]));
  return lines(...messages.map((message, at) => shown.has(at) && turnText(message, at, findings, false)));
}

function episodeEvidence(record: EpisodeRecord, { checks: rates }: Ruling, shown: readonly GateFailure[]): string {
  const failures = failedChecksOf(outlineOf(record)).filter(({ label }) => shown.some(({ check }) => check === label));
  const checks = record.checks
    .filter((check) => !check.passed && failures.some((failure) => isSameCheck(check, failure)))
    // A conversation that broke off is the cause of whatever else it left undone.
    .sort((a, b) => Number(b.kind === "ending") - Number(a.kind === "ending"))
    .map((check) => {
      const rate = rates.find((other) => isSameCheck(other, check));
      return lines(checkText(check), rate && rate.of > 1 && `    Held in ${rateText(rate)}; ${requirementText(rate)}.`);
    });
  return lines(...checks, turnsText(record, failures));
}

function undecidedText(file: RunFile, task: string): string {
  const trials = Array.from({ length: file.header().settings.numTrials }, (_, trial) => episodeId(task, trial));
  const open = trials.flatMap((id) => {
    const record = file.record(id);
    if (!record) return `${id} was not played`;
    return isGraded(record.status) ? [] : `${id} is ${record.status}: ${briefCause(outlineOf(record))}`;
  });
  return lines(...open.slice(0, TURNS_SHOWN));
}

/** The failures that a ruling's status is due to. */
const decisive = ({ status, failures }: Ruling) => failures.filter(({ known }) => known === (status === "known"));

/** Why a task did not pass, in a line. */
export function headlineOf(ruling: Ruling): string {
  if (ruling.status === "undecided") return "not every trial was graded";
  return decisive(ruling)
    .map(({ check }) => labelText(check))
    .join("; ");
}

/** Why a task did not pass: the checks with their differing rows, and the turns concerned. */
export function evidenceText(file: RunFile, ruling: Ruling): string {
  if (ruling.status === "undecided") return undecidedText(file, ruling.task);
  const failures = decisive(ruling);
  const episodes = [...new Set(failures.map(({ episode }) => episode))].map((id) => {
    const shown = failures.filter(({ episode }) => episode === id);
    return lines(
      episodeEvidence(file.find(id), ruling, shown),
      `Read it all: tausim show ${shellWord(file.path)} ${shellWord(id)}`,
    );
  });
  return paragraphs(...episodes);
}
