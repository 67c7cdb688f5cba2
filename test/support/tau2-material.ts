import { join } from "node:path";
import { readText } from "../../src/input/text.js";
import { TAU2 } from "./cli.js";

export const materialPath = (...parts: string[]): string => join(TAU2 ?? "", ...parts);

export const readMaterial = (...parts: string[]): unknown => JSON.parse(readText(materialPath(...parts)));
