import type { z } from "zod";
import type { Budgets } from "../env/budget.js";
import type { Check } from "../env/check.js";
import type { BackendDomain, Domain } from "../env/domain.js";
import type { Participant } from "../env/participant.js";
import type { TaskInput } from "../env/task.js";
import type { OwnModel } from "../llm/model.js";
import type { ModelSettings } from "../llm/settings.js";
import type { StopController } from "../sim/stop/controller.js";
import type { CHANGEABLE_SETTINGS, ModelRole, settingsSchema } from "./schema.js";

/** Reading a setting of `models.ROLE` compiles whichever of the two it holds. */
type Models<Named> = Partial<Record<ModelRole, Named | (OwnModel & { [Field in keyof ModelSettings]?: undefined })>>;

/** The settings that a program may pass as objects. */
interface Objects {
  domain: string | Domain | BackendDomain;
  /** A task file, or tasks, to play in place of the domain's own. */
  tasks?: string | readonly TaskInput[];
  /** A built-in name, a module's path, `cmd:` and a command, a URL, or an object. */
  agent?: string | Participant;
  user?: string | Participant;
  /** For each role, where its model is, or a client of your own. */
  models?: Models<ModelSettings>;
  stopController?: string | StopController;
  /** A budget file, or its contents. */
  budgets?: string | Budgets;
  /** A file, or text, that replaces the agent's prompt. `{policy}` in it stands for the policy. */
  agentPrompt?: string | { text: string };
  /** A file, or text, to add to the end of the agent's prompt. */
  agentPromptExtra?: string | { text: string };
  /** Checks of your own, for every task of the run. */
  checks?: readonly Check[];
}

/** What to run. The names follow the flags of `tausim run`. */
export interface RunOptions extends Omit<z.input<typeof settingsSchema>, keyof Objects | "agentFolder">, Objects {}

/** Any of the options, as a command's flags give them or as they are laid over a run's stored settings. */
export interface Options extends Partial<Omit<RunOptions, "models">> {
  models?: Models<Partial<ModelSettings>>;
  saveTo?: string;
  /** Where a command agent runs, if not in the working folder. */
  agentFolder?: string;
}

/** What may change when a run is resumed. Objects that a program passed to `run` must be passed again. */
export interface ResumeOptions
  extends Pick<Options, keyof typeof CHANGEABLE_SETTINGS | "domain" | "tau2Data" | "tau2Python" | "agent" | "checks"> {
  user?: Participant;
  stopController?: StopController;
}

export const isOwnModel = (model: object | undefined): model is OwnModel => model !== undefined && "complete" in model;
