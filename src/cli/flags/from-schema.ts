import { z } from "zod";
import { definedFields } from "../../base/collections.js";
import { SETTING_INFO, type SettingInfo, unwrapped } from "../../base/setting.js";
import { modelSettingsSchema } from "../../llm/settings.js";
import { type Flag, type FlagTable, kebab } from "./flag.js";

function flagOf(schema: z.ZodType, { help, alias, heading, type, read }: SettingInfo): Flag {
  const inner = unwrapped(schema);
  const fallback: unknown = schema.safeParse(undefined).data;
  return {
    type: type ?? (inner.type === "number" || inner.type === "boolean" ? inner.type : "string"),
    describe: ["string", "number"].includes(typeof fallback) ? `${help}. The default is ${fallback}` : help,
    ...definedFields({ alias, read, group: heading }),
    ...(inner instanceof z.ZodArray && { array: true }),
    ...(inner instanceof z.ZodEnum && { choices: inner.options }),
  };
}

/** A flag for each setting among these fields, and among the fields of those that only hold others. */
export function flagsFor(shape: Record<string, z.ZodType>, group?: string, within: readonly string[] = []): FlagTable {
  const flags = Object.entries(shape).flatMap(([name, schema]): [string, Flag][] => {
    const [info, inner, option] = [SETTING_INFO.get(schema), unwrapped(schema), [...within, name]];
    if (info) return [[info.flag ?? kebab(name), { group, option, ...flagOf(schema, info) }]];
    return inner instanceof z.ZodObject ? Object.entries(flagsFor(inner.shape, group, option)) : [];
  });
  return Object.fromEntries(flags);
}

/** The help spells the flags out for the first role, and names only the model for the others. */
export function modelFlags(roles: Record<string, string>): FlagTable {
  const ofAnyRole = Object.entries(flagsFor(modelSettingsSchema.shape, "Models:"));
  const flags = Object.entries(roles).flatMap(([role, purpose], position) =>
    ofAnyRole.map(([name, { option = [], ...flag }]) => {
      const like = position === 0 ? "" : ` It takes the same flags, such as --${role}-base-url.`;
      const shown = name === "llm" ? { describe: `${purpose}${like}` } : { hidden: position > 0 };
      return [`${role}-${name}`, { ...flag, ...shown, option: ["models", role, ...option] }];
    }),
  );
  return Object.fromEntries(flags);
}
