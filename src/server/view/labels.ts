import { z } from "zod";
import { edited } from "../../annotate/label-edit.js";
import { type LabelEntry, labelEntrySchema, readLabels, removeLabel, saveLabels } from "../../annotate/labels.js";
import { InputError } from "../../base/errors.js";
import type { RunFile } from "../../store/run-file.js";

/** Without `fields`, it replaces the whole label. */
export const sentLabelSchema = labelEntrySchema
  .omit({ source: true })
  .extend({ fields: z.array(z.string()).optional() });

/** Stores a person's label, and returns it as it then stands. `origin` is that of the run which the person read. */
export function storeLabel(file: RunFile, sent: z.output<typeof sentLabelSchema>, origin?: string): LabelEntry {
  if (origin !== undefined && origin !== file.origin()) {
    const problem = "is not the run that was labelled, but another of the same name";
    throw new InputError({ file: file.path, problem, fix: "Put that run back, or start the viewer on its folder." });
  }
  const { episode, annotator, fields } = sent;
  return file.atomically(() => {
    const earlier = readLabels(file, episode).find((one) => one.source === "human" && one.annotator === annotator);
    const label = fields ? edited(earlier?.label, { ...sent, fields }) : sent.label;
    const entry: LabelEntry = { episode, source: "human", annotator, label };
    if (Object.keys(label).length > 0) saveLabels(file, [entry]);
    else removeLabel(file, entry);
    return entry;
  });
}
