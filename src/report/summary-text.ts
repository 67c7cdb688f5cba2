import { sum } from "../base/collections.js";
import { clip, oneLine, plural } from "../base/text.js";
import { brokenRules, failedIn } from "../grade/verdict.js";
import { checkTitle } from "../grade/wording.js";
import { episodeId } from "../sim/episode.js";
import { MODES } from "../sim/modes.js";
import { isOnTau2Data } from "../sim/rules.js";
import type { Outline } from "../store/outline.js";
import type { RunFile } from "../store/run-file.js";
import type { Summary } from "../summary/summary.js";
import {
  columns,
  dollars,
  indent,
  lines,
  listed,
  paragraphs,
  percent,
  rateText,
  scoreSpan,
  scoreText,
  shellWord,
  shownKs,
  tokensText,
} from "./format.js";

const EPISODES_SHOWN = 10;

function heading(summary: Summary): string {
  const { domain, mode, agent, user, tasks, planned, graded, ungraded, lost, pending } = summary;
  const seats = `agent ${agent}, ${MODES[mode].hasCustomer ? `user ${user}` : mode}`;
  return lines(
    summary.name,
    `${domain}${isOnTau2Data(summary) ? " on τ²-bench's data" : ""}: ${seats}, ${plural(tasks, "task")}`,
    `${planned} planned: ${graded} graded, ${ungraded} ungraded, ${lost} lost${pending ? `, ${pending} not yet played` : ""}`,
    summary.answerKeyShown &&
      "The agent was given the answer key. These figures check the tasks; they do not rank an agent.",
    summary.replayed === false && "Not replayed: the verdicts are the recorded rewards.",
    summary.replayed &&
      `Against the recording: ${summary.changed} verdicts changed, ${summary.errorFlagMismatches} error flags differ.`,
  );
}

function endings({ stopReasons, passRateByStopReason, falseSatisfaction, logs }: Summary): string | undefined {
  const total = sum(Object.values(stopReasons));
  if (total === 0) return undefined;
  const rows = Object.entries(stopReasons).map(([reason, count]) => {
    const passing = Object.hasOwn(passRateByStopReason, reason) ? passRateByStopReason[reason] : undefined;
    return [reason, count, percent(count / total), passing ? rateText(passing) : "none graded"];
  });
  const table = [["Ending", "Episodes", "Share", "Passed (95% interval)"], ...rows];
  return lines(
    columns(logs ? table.map((row) => row.slice(0, -1)) : table),
    falseSatisfaction.of > 0 &&
      `False satisfaction (the customer was content, the grade was not): ${rateText(falseSatisfaction)}`,
  );
}

function scores({ passHatK, passAtK, intervals, bounds, passed, graded }: Summary): string {
  const rows = shownKs(Object.keys(bounds ?? passHatK)).map((k) => [
    k,
    scoreText(passHatK[k], intervals.passHatK[k]),
    scoreText(passAtK[k], intervals.passAtK[k]),
    bounds?.[k] ? scoreSpan(bounds[k]) : "",
  ]);
  return lines(
    `Passed ${passed} of ${graded} graded.`,
    columns([["k", "pass^k (95% interval)", "pass@k (95% interval)", bounds ? "pass^k bounds" : ""], ...rows]),
    bounds &&
      "The run is incomplete, and what is missing is left out. The bounds are pass^k if all of it failed, and if all passed.",
  );
}

function axesText({ axes }: Summary): string | undefined {
  if (!axes) return undefined;
  const rows = axes.each.map(({ axis, tasks, score, passHat1 }) => [
    axis ?? "(none)",
    tasks,
    percent(score),
    percent(passHat1),
  ]);
  return columns([
    ["Axis", "Tasks", "Passed in any trial", "pass^1"],
    ...rows,
    ["Mean of the axes", "", percent(axes.mean.score), percent(axes.mean.passHat1)],
  ]);
}

export function remarks(summary: Summary): string {
  const { failed, failedChecks, paused, pausedBy, findings, unsureFindings, passedWithViolation, notUnderstood } =
    summary;
  const { userFailures, rejectedDrafts } = summary;
  const unsure = listed(unsureFindings);
  return lines(
    failed > 0 && `Failed ${failed}${listed(failedChecks) && `, on: ${listed(failedChecks)}`}`,
    ...Object.entries(summary.failures).map(([party, kinds]) => `Put down to the ${party}: ${listed(kinds)}`),
    userFailures.count > 0 &&
      `Without the ${plural(userFailures.count, "failure")} put down to the user, pass^1 could be as high as ${userFailures.passHat1Ceiling?.toFixed(3)}.`,
    rejectedDrafts > 0 && `The guard rejected ${plural(rejectedDrafts, "draft")} of the customer's.`,
    paused > 0 && `Paused ${paused}, counted as failed until resumed with a higher limit: ${listed(pausedBy)}`,
    summary.replayed !== false &&
      `Episodes with conduct findings: ${listed(findings) || "none"}${unsure && ` (unsure: ${unsure})`}`,
    passedWithViolation > 0 && `Passed with a violation: ${passedWithViolation}`,
    notUnderstood > 0 && `The scripted customer did not understand the agent in ${plural(notUnderstood, "episode")}.`,
  );
}

export function spending({ usage }: Summary): string | false {
  const rows = Object.entries(usage)
    .filter(([, { calls }]) => calls > 0)
    .map(([role, used]) => [
      role,
      used.calls,
      tokensText(used, used.inputTokens),
      tokensText(used, used.outputTokens),
      dollars(used.cost),
    ]);
  return rows.length > 0 && columns([["Model", "Calls", "Tokens in", "Tokens out", "Cost"], ...rows]);
}

/** Why an episode did not pass, in a line. */
export function briefCause({ status, stop, spent, checks, findings, failure, log }: Outline): string {
  const rules = brokenRules(findings).join(", ");
  if (log) return [rules && `broke ${rules}`, stop.loop && "looped"].filter(Boolean).join("; ");
  if (status === "passed") return rules && `with a violation: ${rules}`;
  if (status === "ungraded") return "needs a judge's answer";
  if (status === "paused") {
    const own = checks.filter(({ kind, counts }) => counts && kind !== "ending" && kind !== "conduct");
    return `${stop.budget} after ${plural(spent.steps, "step")}; ${own.filter(({ passed }) => passed).length} of ${own.length} checks hold so far`;
  }
  if (stop.outcome !== "graded") return `${stop.reason}: ${stop.handOff ?? stop.detail}`;
  if (failure && failure.kind !== "unknown") return `${failure.kind}: ${failure.detail}`;
  return failedIn(checks)
    .map((check) => (check.kind === "conduct" ? rules : checkTitle(check)))
    .join("; ");
}

export function episodeRow(outline: Outline): string[] {
  const { id, taskId, trial, recorded } = outline;
  // An imported id does not tell its task, as ours do.
  const name = recorded && id !== episodeId(taskId, trial) ? `${id} (task ${clip(taskId, 40)})` : id;
  return [name, outline.status, clip(oneLine(briefCause(outline)), 110)];
}

function examples(file: RunFile, { planned, passed, pending }: Summary): string | undefined {
  const total = planned - passed - pending;
  if (total === 0) return undefined;
  const byTask = new Map<string, Outline>();
  for (const outline of file.outlines()) {
    if (outline.status !== "passed" && !byTask.has(outline.taskId)) byTask.set(outline.taskId, outline);
    if (byTask.size === EPISODES_SHOWN) break;
  }
  const shown = [...byTask.values()];
  const run = shellWord(file.path);
  return lines(
    total > shown.length ? `Some that did not pass (all ${total}: tausim report ${run} --episodes)` : "Did not pass",
    indent(columns(shown.map(episodeRow))),
    `Read one: tausim show ${run} ${shellWord(shown[0]?.id ?? "")}`,
  );
}

/** Imported logs have no score, so what is worth reading is those that broke a rule or looped. */
function logsText(file: RunFile, summary: Summary): string {
  const flagged = [...file.outlines()].filter(briefCause);
  const run = shellWord(file.path);
  return paragraphs(
    `${summary.domain}: ${plural(summary.planned, "imported conversation")}, with no task and so no verdict`,
    endings(summary),
    remarks(summary),
    flagged[0] &&
      lines(
        `${flagged.length} broke a rule or looped${flagged.length > EPISODES_SHOWN ? ` (all: tausim report ${run} --episodes)` : ""}`,
        indent(columns(flagged.slice(0, EPISODES_SHOWN).map((outline) => [outline.id, briefCause(outline)]))),
        `Read one: tausim show ${run} ${shellWord(flagged[0].id)}`,
      ),
    `Run file: ${summary.run}`,
  );
}

export function summaryText(file: RunFile, summary: Summary): string {
  if (summary.logs) return logsText(file, summary);
  return paragraphs(
    heading(summary),
    endings(summary),
    scores(summary),
    axesText(summary),
    remarks(summary),
    spending(summary),
    examples(file, summary),
    `Run file: ${summary.run}`,
  );
}
