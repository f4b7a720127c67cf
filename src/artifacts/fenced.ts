import type { Artifacts } from "./artifacts.ts";

/** The same store, which saves nothing once `maySave` throws. So a worker that lost a job leaves its heir's files alone. */
export function fenced(artifacts: Artifacts, maySave: () => Promise<void>): Artifacts {
  return { ...artifacts, save: (...given) => maySave().then(() => artifacts.save(...given)) };
}
