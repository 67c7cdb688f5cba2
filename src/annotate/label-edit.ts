// This file imports only types, so that a browser can load it.
import type { Label, LabelEntry } from "./labels.js";

/** A change to a person's label. It leaves other fields alone, so it cannot undo what another tab has set in them. */
export interface LabelEdit extends Omit<LabelEntry, "source"> {
  /** The fields that change. Those that `label` lacks are cleared. */
  fields: string[];
}

export function edited(earlier: Label | undefined, { label, fields }: LabelEdit): Label {
  const untouched = Object.entries(earlier ?? {}).filter(([name]) => !fields.includes(name));
  return { ...Object.fromEntries(untouched), ...label };
}
