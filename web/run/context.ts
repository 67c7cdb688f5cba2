import type { RunView } from "../../src/report/page/run-view.js";
import type { Labels } from "../labelling/labels.js";
import type { Route } from "../route.js";

/** What the pages of a run share. */
export interface RunContext {
  view: RunView;
  route: Route;
  labels: Labels;
  /** Verdicts are hidden. */
  blind: boolean;
}
