import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives a test run its own cache of imported seeds, so that it neither trusts nor touches the user's. */
export default function useFreshCache(): () => void {
  const folder = mkdtempSync(join(tmpdir(), "tausim-cache-"));
  process.env.TAUSIM_CACHE_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
