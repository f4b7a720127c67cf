import { Fault } from "../../core/problem.ts";
import type { Agent } from "../agent.ts";

export const pi: Agent = {
  name: "pi",
  start: () => Promise.reject(new Fault("agent_missing", "Pi cannot start yet.")),
};
