import { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";

// Servers differ in what they leave out or set to null, so a field of the wrong type reads as absent.

export const looseText = z.string().nullish().catch(undefined);
export const looseCount = z.number().nonnegative().nullish().catch(undefined);
export const anyJson = z.custom<Json>().optional();

export const objectIn = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const textIn = (value: Json | undefined): string => (typeof value === "string" ? value : "");
