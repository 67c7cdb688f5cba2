import { join } from "node:path";
import { readText } from "../../src/input/text.js";

const folder = process.env.TAUSIM_TEST_TAU2;

/** τ²-bench's data and recordings are not part of this repository. Tests that read them skip without them. */
export const withoutMaterial = !folder;

export const materialPath = (...parts: string[]): string => join(folder ?? "", ...parts);

export const readMaterial = (...parts: string[]): unknown => JSON.parse(readText(materialPath(...parts)));
