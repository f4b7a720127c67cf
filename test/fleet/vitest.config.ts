import { defineConfig } from "vitest/config";

/** Too slow for the suite, so it has a run of its own. */
export default defineConfig({
  test: {
    include: ["test/fleet/fleet.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    testTimeout: 900_000,
    hookTimeout: 60_000,
  },
});
