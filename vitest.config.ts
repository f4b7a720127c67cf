import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    // Most of a test is waiting for other processes.
    maxWorkers: 3,
    // Loading Factory and GitHub's schema takes seconds, so each worker does it once.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
