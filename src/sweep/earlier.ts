import { basename, isAbsolute } from "node:path";
import { pick } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { sameJson } from "../base/json.js";
import { isDataOf } from "../run/dataset.js";
import type { Plan } from "../run/plan.js";
import { parseSettings } from "../settings/resolve.js";
import { CHANGEABLE_SETTINGS, type Settings, storableSettings } from "../settings/schema.js";
import type { RunFile } from "../store/run-file.js";
import { MODEL_IDENTITY } from "./names.js";

const FREE = [...Object.keys(CHANGEABLE_SETTINGS), "name", "agentFolder"];

/** What must stay as it was. A path counts by its last part, since a project's folder may move. */
function fixedIn(settings: Settings, hasPlayed: boolean): Record<string, unknown> {
  const fixed = Object.entries(settings)
    .filter(([name]) => !FREE.includes(name))
    .map(([name, value]) => [name, typeof value === "string" && isAbsolute(value) ? basename(value) : value]);
  // A mistyped model stops a run before its first episode, and may then be put right.
  const seats = (["agent", "user", "reader"] as const).map((role) => [
    `models.${role}`,
    hasPlayed && pick(settings.models[role] ?? {}, MODEL_IDENTITY),
  ]);
  return Object.fromEntries([...fixed, ...seats]);
}

/** A file that a sweep made earlier is carried on only as the same run, so that no figure mixes two. */
export function refuseOtherRun(file: RunFile, { settings, dataset }: Plan): void {
  const header = file.header();
  const hasPlayed = file.one("SELECT '1' FROM episodes WHERE status != 'lost' LIMIT 1") !== undefined;
  const [was, is] = [
    fixedIn(parseSettings(header.settings), hasPlayed),
    fixedIn(storableSettings(settings).settings, hasPlayed),
  ];
  const changed = Object.keys({ ...was, ...is }).filter((name) => !sameJson(was[name], is[name]));
  if (changed.length === 0 && isDataOf(header, dataset) && sameJson(file.tasks(), dataset.tasks)) return;
  throw new InputError({
    file: file.path,
    problem: `this run was begun with ${changed.length > 0 ? `another ${changed.join(" and ")}` : "other tasks or data"}`,
    fix: "Undo the change, give another --out, or remove the file to play it afresh.",
  });
}
