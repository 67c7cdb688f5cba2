import { jsonLine } from "../../base/json.js";
import type { RunFile } from "../../store/run-file.js";
import { type ExportOptions, isWanted } from "./options.js";

/** Gives a run's text piece by piece, so that memory does not grow with the run. */
type Exporter = (file: RunFile, options: ExportOptions) => Iterable<string> | AsyncIterable<string>;

interface Format {
  load(): Promise<Exporter>;
  /** It lists episodes and states no result, so it stays true when some are left out. */
  filters?: true;
}

export const EXPORT_FORMATS = {
  tau2: { load: async () => (await import("./tau2.js")).tau2Export },
  jsonl: { load: async () => jsonlExport, filters: true },
  csv: { load: async () => (await import("./csv.js")).csvExport, filters: true },
  junit: { load: async () => (await import("./junit.js")).junitExport },
  html: { load: async () => (await import("./html.js")).htmlExport },
  chat: { load: async () => (await import("./chat.js")).chatExport, filters: true },
  trl: { load: async () => (await import("./trl.js")).trlExport, filters: true },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

function* jsonlExport(file: RunFile, options: ExportOptions): Iterable<string> {
  for (const record of file.records()) if (isWanted(record, options)) yield jsonLine(record);
}
