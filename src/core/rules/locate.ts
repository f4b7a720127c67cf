import { fingerprint } from "../fingerprint.ts";
import type { Input } from "../input.ts";
import type { Fact } from "../receipt.ts";
import type { Target } from "../state.ts";
import { findTrigger } from "./trigger.ts";

/** An issue gets a stream only with its first trigger, command or request, so other issues cost nothing to keep. */
export function locate(target: Target | undefined, input: Input): Fact[] {
  if (input.type !== "snapshot" && input.type !== "command" && input.type !== "run.request") return [];
  const { place, bot } = input.type === "snapshot" ? input.snapshot : input;
  const news = target
    ? fingerprint([target.place, target.bot]) !== fingerprint([place, bot])
    : input.type !== "snapshot" || findTrigger(input.snapshot, { at: input.watchingSince, ids: [] }) !== undefined;
  return news ? [{ type: "target.located", place, bot }] : [];
}
