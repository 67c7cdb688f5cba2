import { isUtf8 } from "node:buffer";
import { InputError, messageOf, thrownAt } from "../base/errors.js";
import { notice } from "../input/notice.js";
import { readBytes } from "../input/text.js";
import { BUNDLED } from "./bundled.js";

/** The module gets the published entry point, found by name as it would be from any project that installs it. */
const PACKAGE: string = "tausim";

/** A user's TypeScript or JavaScript module. It shares our copies of these packages, so it needs no node_modules. */
export async function importUserModule(file: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import("jiti");
  const virtualModules = {
    tausim: await import(PACKAGE),
    "drizzle-orm": await import("drizzle-orm"),
    "drizzle-orm/sqlite-core": await import("drizzle-orm/sqlite-core"),
    zod: await import("zod"),
  };
  // A bundled domain loads only for a module that imports it. jiti awaits what it finds here.
  for (const name of Object.keys(BUNDLED)) {
    const path = `${PACKAGE}/domains/${name}`;
    Object.defineProperty(virtualModules, path, { get: () => import(path) });
  }
  try {
    const jiti = createJiti(import.meta.url, { virtualModules, interopDefault: false });
    const module = await jiti.import<Record<string, unknown>>(file);
    if (!isUtf8(readBytes(file)))
      notice(file, "read as UTF-8, which it is not, so letters are lost. Save it as UTF-8.");
    return module;
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = messageOf(error).split("\nRequire stack")[0]?.replace(/\s+/g, " ");
    const place = thrownAt(error);
    throw new InputError({
      file,
      problem: `cannot be loaded: ${cause}`,
      fix: place ? `Correct the code at ${place}.` : "Correct the code, or install what it imports.",
    });
  }
}

export const isModuleFile = (file: string): boolean => /\.[cm]?[jt]s$/i.test(file);
