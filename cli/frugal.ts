import { Session } from "node:inspector/promises";
import { setImmediate } from "node:timers/promises";
import { getHeapStatistics, setFlagsFromString } from "node:v8";

const lookEveryMs = 4000;
/** The share of its time that a process works when it only keeps watch. */
const quiet = 0.05;
/** A collection stops the process for a moment, so it waits until the heap has grown by this much. */
const worthBytes = 8_000_000;

/** For a process that stays up. Call it before loading the rest. */
export function beFrugal(): void {
  // V8 would spend 20 MB on compiling the HTTP client's parser a second time.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");

  // It also keeps the heap that a busy moment needed. Its settings against that slow large requests down.
  let [last, least] = [performance.eventLoopUtilization(), 0];
  setInterval(async () => {
    const { utilization } = performance.eventLoopUtilization(last);
    last = performance.eventLoopUtilization();
    if (utilization > quiet || heapBytes() < least + worthBytes) return;
    await shrinkHeap();
    least = heapBytes();
  }, lookEveryMs).unref();
}

/** Unlike `gc()`, this gives memory back to the system. The session is within the process, and opens no port. */
async function shrinkHeap(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  // Not from within the inspector's own answer.
  await setImmediate();
  session.disconnect();
}

function heapBytes(): number {
  return getHeapStatistics().total_physical_size;
}
