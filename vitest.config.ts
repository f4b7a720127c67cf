import { defineConfig } from "vitest/config";

const common = {
  setupFiles: ["test/support/loopback-only.ts"],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // A loaded machine can take longer than the default second over anything.
  expect: { poll: { timeout: 30_000 } },
};

/** They move a clock. Scenarios that follow them in the same process can hang. */
const clockMovers = [
  "test/scenarios/budgets.test.ts",
  "test/scenarios/limits.test.ts",
  "test/github/repositories.test.ts",
];

export default defineConfig({
  test: {
    // Most of a test is waiting for other processes.
    maxWorkers: 4,
    projects: [
      // Loading Factory and GitHub's schema takes seconds, so each worker does it once.
      { test: { ...common, name: "shared", include: ["test/**/*.test.ts"], exclude: clockMovers, isolate: false } },
      { test: { ...common, name: "apart", include: clockMovers } },
    ],
  },
});
