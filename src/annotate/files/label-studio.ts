import { pick } from "../../base/collections.js";
import { isJsonObject, type Json, type JsonObject } from "../../base/json.js";
import type { LabelColumn, Sheet } from "./sheet.js";

export function* sheetAsTasks({ episodes }: Sheet): Iterable<string> {
  for (const [at, { episode, reading }] of episodes.entries())
    yield `${at === 0 ? "[" : ","}\n${JSON.stringify({ data: { episode, ...reading } })}`;
  yield "\n]\n";
}

function control({ name, prompt, choices }: LabelColumn): string[] {
  const target = `name="${name}" toName="transcript"`;
  const input = choices
    ? [
        `<Choices ${target} choice="single-radio" showInline="true">`,
        ...choices.map((choice) => `  <Choice value="${choice}"/>`),
        "</Choices>",
      ]
    : [`<TextArea ${target} maxSubmissions="1" editable="true"/>`];
  return [`<Header size="5" value="${prompt}"/>`, ...input];
}

/** The labelling config for a sheet's tasks. It holds only our own words, and shows theirs through Text tags. */
export function labellingConfig({ episodes, columns }: Sheet): string {
  const texts = Object.keys(episodes[0]?.reading ?? {}).flatMap((name) => [
    `<Header value="${name}"/>`,
    `<Text name="${name}" value="$${name}"/>`,
  ]);
  return `<View>\n${[...texts, ...columns.flatMap(control)].map((line) => `  ${line}\n`).join("")}</View>\n`;
}

const objectsIn = (list: Json | undefined): JsonObject[] => (Array.isArray(list) ? list.filter(isJsonObject) : []);

function rowOf({ result, completed_by: by = null }: JsonObject): JsonObject {
  const cells = objectsIn(result).map(({ from_name: name, value }) => [
    String(name),
    isJsonObject(value) ? (value.choices ?? value.text ?? value.number ?? null) : null,
  ]);
  return { annotator: isJsonObject(by) ? by.email || (by.id ?? null) : by, ...Object.fromEntries(cells) };
}

/** A row for each annotation of a task in Label Studio's JSON export. Any other record is a row already. */
export function annotationRows(record: JsonObject): JsonObject[] {
  const { data, annotations } = record;
  if (!isJsonObject(data) || "episode" in record) return [record];
  const rows = objectsIn(annotations)
    .filter(({ was_cancelled: skipped }) => !skipped)
    .map(rowOf);
  return (rows.length > 0 ? rows : [{}]).map((row) => ({
    ...pick(data, ["run_id", "transcript", "label_source"]),
    episode: data.episode ?? null,
    simulator_error: null,
    ...row,
  }));
}
