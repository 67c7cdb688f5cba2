import { defineConfig } from "vite";

// One script and one stylesheet, which src/report/page/shell.ts puts into the page.
export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    license: { fileName: "LICENSES.md" },
    lib: { entry: "main.tsx", formats: ["iife"], name: "tausim", fileName: () => "app.js", cssFileName: "app" },
    rolldownOptions: { output: { postBanner: "/* Includes Preact: MIT licence, copyright Jason Miller. */" } },
  },
});
