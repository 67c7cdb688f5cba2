import { existsSync } from "node:fs";
import { InputError } from "./errors.js";
import { isJsonObject } from "./json.js";

export function refuseExisting(file: string, fix = "Save to another path."): void {
  if (existsSync(file)) throw new InputError({ file, problem: "already exists, and is never overwritten", fix });
}

/** Comes before the schema, whose complaints about a later format would mislead. */
export function refuseNewerFormat(file: string, content: unknown, known: number): void {
  if (isJsonObject(content) && typeof content.format === "number" && content.format > known)
    throw new InputError({ file, problem: `format ${content.format} is from a newer tausim`, fix: "Upgrade tausim." });
}
