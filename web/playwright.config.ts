import { defineConfig } from "@playwright/test";

const MINUTE_MS = 60_000;

/** Tests wait for conditions and never for time, so these limits only end a test that is already lost. */
export default defineConfig({
  // Each has a server of its own. One alone leaves a core idle.
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 3 * MINUTE_MS,
  expect: { timeout: MINUTE_MS / 2 },
  projects: [
    { name: "unit", testDir: "tests/unit" },
    { name: "journeys", testDir: "tests/journeys", testIgnore: process.env.NAQSHA_FULL_SIZE ? [] : "opening.spec.ts" },
  ],
  use: {
    viewport: { width: 1360, height: 860 },
    locale: "en-GB",
    reducedMotion: "reduce",
    actionTimeout: MINUTE_MS / 2,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.NAQSHA_CHROMIUM ?? "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
