import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const FONTS = { inter: "@fontsource-variable/inter", "noto-nastaliq-urdu": "@fontsource/noto-nastaliq-urdu" };

/** Vite lists the licences of bundled scripts only, and the Open Font License must travel with a font. */
const fontLicences: Plugin = {
  name: "font-licences",
  generateBundle() {
    for (const [name, from] of Object.entries(FONTS)) {
      const source = readFileSync(new URL(`node_modules/${from}/LICENSE`, import.meta.url));
      this.emitFile({ type: "asset", fileName: `licenses/${name}.txt`, source });
    }
  },
};

export default defineConfig({
  plugins: [react(), fontLicences],
  resolve: { tsconfigPaths: true },
  build: {
    // Older targets would have `light-dark()` and `:dir()` rewritten into something that means less.
    target: ["chrome123", "firefox128", "safari17.5"],
    license: { fileName: "licenses/scripts.txt" },
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 950,
    reportCompressedSize: false,
  },
  server: { proxy: { "/api": { target: process.env.NAQSHA_URL ?? "http://127.0.0.1:8470" } } },
});
