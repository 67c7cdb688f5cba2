// Removes what was compiled from sources that are gone, which tsc leaves behind and `npm pack` would ship.
// Emptying dist instead would cost the command its execute bit, which npm sets only when it links it.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, sep } from "node:path";

for (const built of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
  // Vite empties its own folder.
  if (built.startsWith(`web${sep}`)) continue;
  const source = built.replace(/\.(js|d\.ts)$/, ".ts");
  if (!existsSync(source)) rmSync(join("dist", built), { recursive: true, force: true });
}
