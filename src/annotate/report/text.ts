import { plural, someOf } from "../../base/text.js";
import { columns, indent, lines, listed, paragraphs, percent, range, scoreSpan } from "../../report/format.js";
import { ANSWERS, ENDINGS, SEVERITIES, wordsOf } from "../vocabulary.js";
import type { Agreement, AnnotatorAgreement, Confusion } from "./agreement.js";
import type { Combined } from "./combined.js";
import type { CountedShare } from "./detection.js";
import type { ErrorRates, Measurement, Share } from "./rates.js";
import type { AnnotationReport, AutomaticReport } from "./report.js";

const WORD_ORDER: string[] = [...wordsOf(SEVERITIES), ...wordsOf(ENDINGS), ...ANSWERS];

const shareText = ({ rate, interval }: Share) => `${percent(rate).replace(".0%", "%")} (${range(interval)})`;
const statistic = (value: number | null) => value?.toFixed(2) ?? "undefined";
const agreementText = ({ cases, agreed, kappa }: Agreement) =>
  `agree on ${agreed} of ${cases}, kappa ${statistic(kappa)}`;

function measurementText(measurement: Measurement): string {
  const { domains, groups, kinds, weighted, passRanges } = measurement;
  const row = (domain: string, user: string, { read, errors, errorRate, critical, criticalRate }: ErrorRates) => [
    ...[domain, user, read],
    ...[errors, shareText(errorRate), critical, shareText(criticalRate)],
  ];
  const rates = columns([
    ["Domain", "User", "Read", "Errors", "Rate (95% interval)", "Critical", "Rate (95% interval)"],
    ...domains.flatMap((total) => {
      const own = groups.filter(({ domain }) => domain === total.domain);
      const rows = own.map((group) => row(group.domain, group.user, group));
      return own.length > 1 ? [...rows, row(total.domain, "all", total)] : rows;
    }),
    ...(domains.length > 1 ? [row("all", "all", measurement)] : []),
  ]);
  const ranges = passRanges.map((each) => [
    each.run,
    each.passHat1.toFixed(3),
    scoreSpan(each.range),
    scoreSpan(each.interval),
  ]);
  return paragraphs(
    lines(
      rates,
      weighted && "The sample is stratified: the rates are weighted, and the counts are not.",
      listed(kinds) && `Kinds of error: ${listed(kinds)}`,
    ),
    ranges.length > 0 &&
      columns([["Run", "pass^1", "Allowing for critical errors", "And for the sample's size"], ...ranges]),
  );
}

function confusionText(name: string, confusion: Confusion): string | false {
  const { table } = confusion;
  const words = [...new Set(table.flatMap(({ people, other }) => [people, other]))].sort(
    (a, b) => WORD_ORDER.indexOf(a) - WORD_ORDER.indexOf(b),
  );
  const rows = words.map((people) => [
    people,
    ...words.map((other) => table.find((cell) => cell.people === people && cell.other === other)?.count ?? 0),
  ]);
  const heading = `People (rows) and ${name} (columns) ${agreementText(confusion)}`;
  return table.length > 0 && lines(heading, indent(columns([["", ...words], ...rows])));
}

function annotatorsText({ episodes, alpha, pairs }: AnnotatorAgreement): string | false {
  return (
    episodes > 0 &&
    lines(
      `${plural(episodes, "episode")} had several readers. Krippendorff's alpha: ${statistic(alpha)}`,
      ...pairs.map((pair) => `  ${pair.annotators.join(" and ")} ${agreementText(pair)}`),
    )
  );
}

function peopleText(report: AnnotationReport): string {
  const { annotators, read, causes, agreement } = report;
  if (annotators.length === 0)
    return "No person has labelled an episode. Start with: tausim annotate export RUN --out FILE";
  const endings = Object.entries(report.passRateByEnding).map(([ending, share]) => [
    ending,
    `${share.passed} of ${share.graded}, ${shareText(share)}`,
  ]);
  return paragraphs(
    lines(
      `Labelled by people: ${someOf(annotators)}`,
      read > 0 ? measurementText(report) : "No label gives simulator_error.",
    ),
    listed(causes) && `Failures by cause: ${listed(causes)}`,
    endings.length > 0 && columns([["Labelled ending", "Passed (95% interval)"], ...endings]),
    annotatorsText(agreement.annotators),
    confusionText("the judge", agreement.judge),
    confusionText("the stop labels", agreement.stopLabels),
  );
}

function detectionText({ cases, errors, critical }: AutomaticReport["againstPeople"]): string | false {
  const cell = (share: CountedShare) =>
    share.of === 0 ? "0 of 0" : `${share.count} of ${share.of}, ${shareText(share)}`;
  return (
    cases > 0 &&
    columns([
      ["Against people", "Precision (95% interval)", "Recall (95% interval)"],
      ["Any error", cell(errors.precision), cell(errors.recall)],
      ["Critical", cell(critical.precision), cell(critical.recall)],
    ])
  );
}

function combinedText(combined: Combined): string {
  const { groups } = combined;
  const all = groups.length === 1 ? groups : [...groups, { ...combined, domain: "all", user: "all" }];
  const rows = all.flatMap((each) =>
    "whyNot" in each
      ? []
      : [
          [
            ...[each.domain, each.user, `${each.read} of ${each.conversations}`],
            ...[shareText(each.errorRate), shareText(each.criticalRate)],
          ],
        ],
  );
  const reasons = new Set(all.flatMap((each) => ("whyNot" in each ? each.whyNot : [])));
  const heading = ["Domain", "User", "Read by people", "Errors (95% interval)", "Critical (95% interval)"];
  return lines(
    rows.length > 0 && "Combined with people's labels, provided that they read a random sample",
    rows.length > 0 && columns([heading, ...rows]),
    ...[...reasons].map((reason) => `No combined rate: ${reason}`),
  );
}

export function automaticText(report: AutomaticReport): string {
  const isRule = report.source === "rule";
  const heading = isRule
    ? "Rule-labelled. Rules see only a few kinds of error, so expect people to find more."
    : `Model-labelled by ${report.annotator}`;
  return paragraphs(
    lines(heading, measurementText(report)),
    confusionText(isRule ? "the rules" : report.annotator, report.againstPeople),
    detectionText(report.againstPeople),
    report.againstPeople.cases > 0 && combinedText(report.combined),
  );
}

export function reportText(report: AnnotationReport): string {
  return paragraphs(peopleText(report), ...report.automatic.map(automaticText));
}
