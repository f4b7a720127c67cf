// Loaded into each of Factory's processes. On SIGUSR2 it collects the garbage, and writes down what is left.
import { renameSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { setTimeout } from "node:timers/promises";

process.on("SIGUSR2", async () => {
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  // Freed pages go back to the system on another thread.
  await setTimeout(500);
  session.disconnect();
  writeFileSync(`${process.pid}.tmp`, JSON.stringify(process.memoryUsage()));
  renameSync(`${process.pid}.tmp`, `${process.pid}.json`);
});
