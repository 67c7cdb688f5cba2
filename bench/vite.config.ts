import { defineConfig } from "vite";

// Each input is started as a process of its own.
const input = ["main.ts", "bare-client.ts", "playback-server.ts", "usage-probe.ts"];

export default defineConfig({
  logLevel: "warn",
  resolve: { tsconfigPaths: true },
  build: {
    ssr: true,
    outDir: "../dist/bench",
    emptyOutDir: true,
    rolldownOptions: { input, output: { chunkFileNames: "[name].js" } },
  },
});
