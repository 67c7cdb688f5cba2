// Bundles the package into dist/src. Node spends more on finding and linking a module than on most modules' code.
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type Plugin, type Rolldown } from "vite";

const OUT = "dist/src";
const DOMAINS = readdirSync("domains")
  .map((name) => [`domains/${name}`, resolve(`domains/${name}/public.ts`)])
  .filter(([, entry = ""]) => existsSync(entry));
const ENTRIES = {
  "cli/bin": resolve("src/cli/bin.ts"),
  index: resolve("src/index.ts"),
  vitest: resolve("src/vitest.ts"),
};

/** What is in `devDependencies` is bundled. So are these, which are installed too since our types refer to them. */
const TYPED = ["drizzle-orm", "fast-json-patch", "zod"];
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !TYPED.includes(name));

/** More than half of zod, which only users' modules need: its other languages, its converters and the indexes of both. */
const REST_OF_ZOD =
  /\/zod\/(index|v4\/(locales\/(?!en\.)[\w-]+|core\/(index|compile)|classic\/(external|from-json-schema|deep-partial)))\.js$/;

const loadedBy = new Map<string, Set<string>>();

/** Whether an entry loads a module as it starts. */
function startsWith(entry: string, id: string, graph: Rolldown.ChunkingContext): boolean {
  const importsOf = (importer: string) => graph.getModuleInfo(importer)?.importedIds ?? [];
  if (!loadedBy.has(entry)) {
    const loaded = new Set(importsOf(entry));
    for (const importer of loaded) for (const imported of importsOf(importer)) loaded.add(imported);
    loadedBy.set(entry, loaded);
  }
  return loadedBy.get(entry)?.has(id) ?? false;
}

/** What has no name here is split where the source says `import()`. */
function chunkOf(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const path = id.replaceAll("\\", "/");
  if (path.includes("/node_modules/zod/")) return REST_OF_ZOD.test(path) ? "zod-rest" : "zod";
  if (path.includes("/node_modules/drizzle-orm/")) return "drizzle";
  const inLibrary = startsWith(ENTRIES.index, id, graph);
  if (startsWith(ENTRIES["cli/bin"], id, graph)) return inLibrary ? "base" : "cli";
  return inLibrary ? "core" : undefined;
}

const finish: Plugin = {
  name: "finish",
  writeBundle() {
    chmodSync(`${OUT}/cli/bin.js`, 0o755);
    // Vite reads one licence for each package, and openai holds a copy of another.
    const licence = readFileSync("node_modules/openai/src/internal/qs/LICENSE.md", "utf8");
    appendFileSync(`${OUT}/LICENSES.md`, `\n## qs, inside openai (BSD-3-Clause)\n\n${licence}`);
  },
};

export default defineConfig({
  logLevel: "warn",
  plugins: [finish],
  ssr: { noExternal: true, external },
  // yargs lays out help with later versions of string-width, which build Unicode tables for longer than Node takes to start.
  resolve: { tsconfigPaths: true, dedupe: ["string-width"] },
  build: {
    ssr: true,
    target: "node20.19",
    outDir: OUT,
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      input: { ...ENTRIES, ...Object.fromEntries(DOMAINS) },
      output: {
        chunkFileNames: "chunks/[name].js",
        comments: { legal: true, annotation: false, jsdoc: false },
        minifyInternalExports: false,
        codeSplitting: { includeDependenciesRecursively: false, groups: [{ debugName: "start-up", name: chunkOf }] },
      },
    },
  },
});
