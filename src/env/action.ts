import { z } from "zod";
import { isJsonObject, type JsonObject } from "../base/json.js";

export const jsonObject = z.custom<JsonObject>(isJsonObject, "expected an object").meta({ type: "object" });
export const args = jsonObject.default({});

/** A tool call as tasks and scripts write it. */
export const actionSchema = z.strictObject({ tool: z.string().min(1), arguments: args });
