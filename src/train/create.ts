import type { RunControls } from "../run/plan.js";
import type { Environment, EnvironmentOptions } from "./environment.js";

/**
 * A domain as an environment for training: the caller takes one seat, and plays it one action at a time.
 *
 * @example
 * const environment = await createEnvironment({ domain: "telecom" });
 * const episode = await environment.reset({ seed: 1 });
 * while (episode.state.status === "live") await episode.step(await policy(episode.state.observation));
 * console.log(episode.state.reward);
 * await environment.close();
 */
export async function createEnvironment(
  { saveTo, ...options }: EnvironmentOptions,
  controls: Pick<RunControls, "onWarning"> = {},
): Promise<Environment> {
  // A user's domain imports the entry point, so it leaves these until they are needed.
  const { openEnvironment } = await import("./environment.js");
  const { destinationFor } = await import("./collection.js");
  return openEnvironment(options, destinationFor(saveTo), controls);
}
