import type { z } from "zod";
import { InputError } from "./errors.js";
import { isJsonObject, tryParseJson } from "./json.js";

/** What a setting's schema does not say by itself. */
export interface SettingInfo {
  /** The flag's line in the help. */
  help: string;
  /** The default is the setting's own name in kebab case. */
  flag?: string;
  alias?: string;
  /** The heading in the help, where it is not that of the setting's group. */
  heading?: string;
  /** It names a file or folder. A run file may be resumed from anywhere, so it is stored whole. */
  isPath?: boolean;
  /** For a flag that is typed otherwise than the setting: its type, and what turns its value into the setting's. */
  type?: "string" | "number";
  read?(value: unknown, flag: string): unknown;
}

export const SETTING_INFO = new WeakMap<z.ZodType, SettingInfo>();

/** A field of a settings schema that is also a flag. */
export function setting<Schema extends z.ZodType>(
  schema: Schema,
  help: string,
  info?: Omit<SettingInfo, "help">,
): Schema {
  const described = schema.describe(help);
  SETTING_INFO.set(described, { help, ...info });
  return described;
}

/** Reads a flag that holds a JSON object. A message shows `example` and never the text, which may hold a key. */
export function readObjectLike(example: string): SettingInfo["read"] {
  return (text, flag) => {
    const value = tryParseJson(String(text));
    if (isJsonObject(value)) return value;
    throw new InputError({ field: flag, problem: "is not a JSON object", fix: `Write it like ${flag} '${example}'.` });
  };
}

/** The schema inside any `optional` and `default`. */
export function unwrapped(schema: z.ZodType): z.ZodType {
  return "innerType" in schema.def ? unwrapped(schema.def.innerType as z.ZodType) : schema;
}
