import type { CommandSeen, Reply } from "../command.ts";
import { openInquiry } from "../inquiry/inquiry.ts";
import { latestAttempt, tasksOf } from "../lookup.ts";
import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Steer, Target } from "../state.ts";
import { unheard } from "../steers.ts";
import { wholeSecond } from "../whole-second.ts";
import { answerBySteer, approve } from "./answers.ts";
import { inquire } from "./inquiries.ts";
import { endInquiry } from "./probes.ts";
import type { Rules, Ruling, Step } from "./rule.ts";

/** No account can have this name. */
const admin = "the admin";

export const commandRules = {
  command(target, { seen }): Ruling {
    if (target.commands[seen.id]) return "repeated";
    const received = { type: "command.received", comment: seen.id, on: seen.on } as const;
    const obeyed = obey(target, seen);
    if (Array.isArray(obeyed)) return [{ ...received, reaction: "eyes" }, ...obeyed];
    // An outsider costs one write, not two.
    return [{ ...received, reaction: seen.byWriter ? "confused" : undefined }, refuse(seen.id, obeyed)];
  },

  "admin.steer"(target, { text, issue }): Ruling {
    if (target.run.status === "merged" && !openInquiry(target)) return "idle";
    // It has no comment, so it takes its place just after the last one that Factory has heard.
    const last = Math.max(0, ...target.steers.map(({ id }) => id), ...Object.keys(target.commands).map(Number));
    return steer({ id: last + 2 ** -10, author: admin, text, issue });
  },

  "admin.abort"(target, _, now): Ruling {
    const { run, request, lastOrder } = target;
    const ended = openInquiry(target) ? endInquiry({ code: "inquiry_aborted" }) : [];
    if (run.status !== "running" && !request && ended.length === 0) return "idle";
    const stopped: Fact[] =
      run.status === "running" ? [{ type: "run.stopped", problem: { code: "aborted_by_admin" } }] : [];
    return [
      { type: "abort.requested", comment: lastOrder, askedAt: wholeSecond(now), by: admin },
      ...ended,
      ...stopped,
    ];
  },

  "steer.deliver": (target, { attempt, steer }) =>
    target.attempts[attempt]?.heard.includes(steer) === false
      ? [{ type: "steer.delivered", attempt, steer }]
      : "repeated",
} satisfies Partial<Rules>;

function obey(target: Target, seen: CommandSeen): Step[] | Problem {
  const { id, command, where } = seen;
  if (!seen.byWriter) return { code: "not_a_writer" };
  if (command.name === "unclear") return command.problem;
  if (command.name === "help") return [answer(id, { kind: "help" })];
  if (where === "another pull request") return { code: "not_our_pull_request" };
  if (command.name === "status") return [answer(id, { kind: "status" })];
  if (command.name === "investigate") return inquire(target, seen, command.name, command.text);
  const reachesInquiry = openInquiry(target) && ["steer", "abort"].includes(command.name);
  if (target.run.status === "merged" && !reachesInquiry) return { code: "already_merged" };
  if (command.name === "plan") return inquire(target, seen, command.name, command.text);
  if (command.name === "steer") {
    return steer({ id, author: seen.author, text: command.text, issue: where === "sub-issue" ? seen.on : undefined });
  }
  if (command.name === "approve") return approve(target, seen, command.text);

  // Comments can be handled out of order. Of `run` and `abort`, the one that was said last holds.
  if (id < target.lastOrder) return [];
  // A later asking has overtaken it. To go back to its time would let an `abort` from between the two stop the run.
  if (command.name === "run" && target.run.status === "running" && seen.at < target.run.askedAt) return [];
  const by = { id: seen.authorId, login: seen.author };
  return command.name === "run"
    ? [{ type: "run.requested", request: { via: "comment", comment: id, askedAt: seen.at, by } }]
    : abort(target, seen);
}

function steer(steer: Steer): Step[] {
  return [{ type: "steer.received", steer }, recallCandidates, (target) => answerBySteer(target, steer)];
}

/** A candidate that was made without the steer goes back to the agent, unless it is being pushed. */
function recallCandidates(target: Target): Fact[] {
  return tasksOf(target).flatMap((task): Fact[] => {
    const attempt = task.phase === "landing" ? latestAttempt(target, task) : undefined;
    if (!attempt || (attempt.pushing && !task.problem) || unheard(target, attempt).length === 0) return [];
    return [{ type: "task.reopened", task: task.id }];
  });
}

function abort(target: Target, { id, at, author }: CommandSeen): Step[] {
  const { run, request } = target;
  const inquiry = openInquiry(target);
  const ended = inquiry && inquiry.comment < id ? endInquiry({ code: "inquiry_aborted" }) : [];
  if (run.status === "running" && at < run.askedAt) return ended;
  // It is recorded even if nothing runs, since a trigger from before it may still be on its way.
  const facts: Fact[] = [{ type: "abort.requested", comment: id, askedAt: at, by: author }, ...ended];
  if (run.status === "running") return [...facts, { type: "run.stopped", problem: { code: "aborted" } }];
  return request || ended.length > 0 ? facts : [...facts, refuse(id, { code: "nothing_runs" })];
}

function answer(comment: number, reply: Reply): Fact {
  return { type: "command.answered", comment, reply };
}

function refuse(comment: number, problem: Problem): Fact {
  return answer(comment, { kind: "refusal", problem });
}
