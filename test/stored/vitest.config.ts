import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/stored/record.ts"], setupFiles: ["test/support/loopback-only.ts"], testTimeout: 600_000 },
});
