import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "error",
  // The content security policy allows no data: URL, so nothing is inlined.
  build: { outDir: "../../dist/web", emptyOutDir: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
});
