import type { Reply } from "../command.ts";
import type { Target } from "../state.ts";
import type { Surface, Wording } from "../surface.ts";
import { explained } from "./problems.ts";
import { statusWording } from "./status.ts";

/** Each command's reaction and reply. They are written once, and then leave the view. */
export function commandSurfaces(target: Target): Surface[] {
  const unwritten = (key: string): boolean => target.shown[key]?.fingerprint === undefined;
  return Object.values(target.commands).flatMap(({ id, on, reaction, reply }) => {
    const surfaces: Surface[] = [];
    if (reaction && unwritten(`reaction:${id}`)) {
      surfaces.push({ kind: "reaction", key: `reaction:${id}`, comment: id, content: reaction });
    }
    if (reply && unwritten(`reply:${id}`)) {
      surfaces.push({ kind: "comment", key: `reply:${id}`, issue: on, body: wordingOf(target, reply) });
    }
    return surfaces;
  });
}

function wordingOf(target: Target, reply: Reply): Wording {
  if (reply.kind === "status") return statusWording(target);
  if (reply.kind === "help") return { template: "help", values: {} };
  return { template: "refusal", values: { problem: explained(reply.problem) } };
}
