import type { Job } from "../../../src/core/job.ts";
import { askerOf, operatorOf } from "../../../src/core/rules/trigger.ts";
import { bot, place } from "../github.ts";
import type { Steps } from "../queue.ts";
import type { World } from "../world.ts";

/** As `jobs/reconcile.ts`. */
export function* reconcile(world: World): Steps {
  const { target: known, github, replica } = world;
  yield;
  const trails = replica && github.now < replica.until;
  const snapshot = trails ? replica.snapshot : github.snapshot();
  world.replica = undefined;
  if (trails) {
    world.reached.add("a read that trails");
    world.lookAgain();
  }
  yield;

  const { head, base } = snapshot;
  const moved = head !== known?.branch.head || (head && base?.head !== known?.base?.head);
  const branch =
    moved && operatorOf(snapshot, known && askerOf(known)) ? github.git.describe(github.git.head) : undefined;
  yield;
  const applied = world.apply({ type: "snapshot", snapshot, branch, since: known?.version ?? 0, watchingSince: 0 });
  if (!applied && world.target) world.lookAgain();
}

/** As `jobs/command.ts`. */
export function* command(world: World, job: Job<"command">): Steps {
  const { github } = world;
  const comment = github.comments.find(({ id }) => `${id}` === job.commentNodeId);
  if (!comment?.command || !comment.by) return;
  const { id, on, at, by, text } = comment;
  const onSubIssue = github.under(github.target).some(({ number }) => number === on);
  // An issue that has left the target is a target of its own.
  if (on < 100 && on !== place.number && !onSubIssue) return;
  const where = onSubIssue ? "sub-issue" : on === place.number ? "target" : "pull request";
  const author = { author: by.login, authorId: by.id, byWriter: by.writer };
  const command = { name: comment.command, text };
  yield;
  world.apply({ type: "command", place, bot, seen: { id, on, where, at, ...author, command } });
}
