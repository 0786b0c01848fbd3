import { defineConfig } from "@playwright/test";
import base from "../playwright.config";

/** Walks the tour of every screen in all its looks, and saves what it sees in `screenshots/`. */
export default defineConfig({
  ...base,
  use: { ...base.use, hasTouch: true },
  outputDir: "../test-results",
  projects: [{ name: "screenshots", testDir: "journeys", testMatch: ["tour.spec.ts", "memoryLooks.spec.ts"] }],
});
