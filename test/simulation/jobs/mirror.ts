import { fingerprint } from "../../../src/core/fingerprint.ts";
import { hostTurns } from "../../../src/core/hooks/firing.ts";
import type { Input } from "../../../src/core/input.ts";
import type { Shown } from "../../../src/core/state.ts";
import type { Surface } from "../../../src/core/surface.ts";
import { nextWrites } from "../../../src/core/view.ts";
import { type GitHub, place } from "../github.ts";
import type { Steps } from "../queue.ts";
import type { World } from "../world.ts";

type Known = Partial<Pick<Shown, "id" | "unsure">> & { askedAt?: number };
type Written = Pick<Input<"write.done">, "id" | "pullRequest">;

/** As `jobs/mirror.ts`. */
export function* mirror(world: World): Steps {
  const { target, github } = world;
  if (!target) return;
  const surfaces = nextWrites(target, github.now).filter((surface) => {
    if (!world.apply({ type: "write.intend", key: surface.key })) return false;
    for (const watcher of world.watchers) watcher.writing?.(surface);
    return true;
  });

  for (const surface of surfaces) {
    const { key, gist } = surface;
    yield;
    const written = show(github, surface, { ...target.shown[key], askedAt: target.run.askedAt });
    yield;
    const subject = { key, fingerprint: fingerprint(surface) };
    if (written) world.apply({ type: "write.done", ...subject, gist, ...written });
    else world.apply({ type: "write.refuse", ...subject, problem: { code: "github_refused" } });
  }
}

/** As `jobs/hook.ts`. */
export function* hook(world: World): Steps {
  for (const { firing, key: action } of world.target ? hostTurns(world.target) : []) {
    if (!world.apply({ type: "action.intend", firing: firing.id, action })) continue;
    const key = `hook:${firing.id}:${action}`;
    for (const watcher of world.watchers) watcher.acting?.(key);
    yield;
    const body = { template: "hook", values: {} };
    writeComment(world.github, { kind: "comment", key, issue: place.number, body }, { unsure: true });
    yield;
    world.apply({ type: "action.finish", firing: firing.id, action });
  }
}

/** As the writers in `src/github/surfaces`, which look before they create only when the core is unsure. */
function show(github: GitHub, surface: Surface, known: Known): Written | undefined {
  if (surface.kind === "comment") return writeComment(github, surface, known);
  if (surface.kind === "pull-request") return writePullRequest(github, known);
  if (surface.kind === "check") return writeCheck(github, surface, known);
  if (surface.kind === "reaction") github.reactions.add(surface.comment);
  if (surface.kind === "readiness") {
    const pull = github.openPull;
    if (pull?.number !== surface.pullRequest.number) return undefined;
    pull.draft = !surface.ready;
  }
  return {};
}

function writeComment(github: GitHub, { key, issue, body }: Surface<"comment">, { id, unsure }: Known) {
  const comment =
    github.comments.find((one) => one.id === id) ??
    github.comments.find(({ on, marker }) => unsure && on === issue && marker === key) ??
    github.comment({ on: issue, marker: key, text: "" });
  comment.wording = body;
  return { id: comment.id };
}

function writePullRequest(github: GitHub, { id, unsure, askedAt }: Known) {
  const closedSince = unsure ? github.pulls.find(({ closedAt }) => closedAt > askedAt) : undefined;
  let pull = github.pulls.find(({ number }) => number === id) ?? github.openPull ?? closedSince;
  if (!pull && !github.git.head) return undefined;
  if (!pull) {
    const number = github.nextId();
    pull = { number, nodeId: `PR_${number}`, state: "open", draft: true };
    github.pulls.unshift(pull);
  }
  return { id: pull.number, pullRequest: { number: pull.number, nodeId: pull.nodeId } };
}

function writeCheck(github: GitHub, { head, conclusion }: Surface<"check">, { id, unsure }: Known) {
  const found = github.checkRuns.find((run) => (id ? run.id === id : unsure && run.head === head));
  if (found) return { id: Object.assign(found, { conclusion }).id };
  const run = { id: github.nextId(), head, conclusion };
  github.checkRuns.push(run);
  return { id: run.id };
}
