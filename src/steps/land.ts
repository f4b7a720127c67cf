import { branchOf } from "../core/address.ts";
import { candidates, needsBranch, needsProof, objectionTo } from "../core/landing.ts";
import { Later } from "../core/later.ts";
import type { Problem } from "../core/problem.ts";
import type { Proof } from "../core/proof.ts";
import type { Target } from "../core/state.ts";
import { Unsigned } from "../git/push.ts";
import { guard } from "./guard.ts";
import { heedEnding } from "./heed-ending.ts";
import { prove } from "./prove.ts";
import { describeBranch, readBranch, repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { sign } from "./sign.ts";
import { type Layer, stack } from "./stack.ts";

/** One round of landing, on the branch as it was when the round began. */
interface Round {
  services: Services;
  target: Target;
  base: string;
  baseHead: string;
  signal: AbortSignal;
}

/** Takes the branch one step on: lands what waits, or else checks a person's push, or else makes the branch. */
export async function land(services: Services, before: Target, signal: AbortSignal): Promise<void> {
  const { id, place, base, version } = before;
  if (!base) return;

  // This also finds a push whose outcome was never recorded.
  const { branch, baseHead } = await readBranch(services, place, base.branch);
  if (!branch.head && before.branch.head) await heedEnding(services, before, branch.head, signal);
  const read = await services.ledger.apply(id, { type: "branch.read", branch, since: version });
  if (read.refusal) throw new Later("The target changed during the fetch", 0);
  const { target } = read;
  if (target.run.status !== "running") return;

  const round = { services, target, base: base.branch, baseHead, signal };
  if (candidates(target).length > 0) {
    const layers = await stack(services, target, target.run.operator, branch.head ?? baseHead);
    const inspection = inspect(round, layers);
    // The checks are not cut short if it fails. It is heard once they have passed.
    inspection.catch(() => undefined);
    await landProven(round, layers, inspection);
  } else if (branch.head && needsProof(target)) {
    await proofOf(round, branch.head);
  } else if (needsBranch(target)) {
    await push(round, baseHead, []);
  }
}

/** What the guards say of each layer, in order. */
type Inspection = Promise<(Problem | undefined)[]>;

/** Checks the last commit, and on a failure tries the first half. What is left out is due again. */
async function landProven(round: Round, layers: Layer[], inspection: Inspection): Promise<void> {
  const top = layers.at(-1);
  if (!top) return;
  const proof = await proofOf(round, top.commit);
  const [problem] = layers.flatMap(({ attempt }) => objectionTo(attempt, proof) ?? []);
  if (!problem) return (await passGuards(round, layers, inspection)) ? pushProven(round, proof, layers) : undefined;
  if (layers.length > 1) return landProven(round, layers.slice(0, layers.length >> 1), inspection);
  await round.services.ledger.apply(round.target.id, { type: "candidate.refuse", attempt: top.attempt.id, problem });
}

/** The host reads the commits while a computer checks them. */
async function inspect({ services, target, signal }: Round, layers: Layer[]): Inspection {
  const problems: (Problem | undefined)[] = [];
  for (const layer of layers) {
    signal.throwIfAborted();
    problems.push(await guard(services, target, layer));
  }
  return problems;
}

/** After the checks, so that nobody is asked to approve work that will come back. What is not refused is due again. */
async function passGuards({ services, target }: Round, layers: Layer[], inspection: Inspection): Promise<boolean> {
  const problems = await inspection;
  let passed = true;
  for (const [index, layer] of layers.entries()) {
    const problem = problems[index];
    if (!problem) continue;
    await services.ledger.apply(target.id, { type: "candidate.refuse", attempt: layer.attempt.id, problem });
    passed = false;
  }
  return passed;
}

/** The same candidates on the same head make the same commit, so a round that is repeated checks nothing twice. */
async function proofOf(round: Round, commit: string): Promise<Proof> {
  const { services, target, baseHead, signal } = round;
  return target.proofs[commit] ?? record(round, await prove(services, { target, commit, baseHead, signal }));
}

async function record({ services, target, base }: Round, proof: Proof): Promise<Proof> {
  const { refusal } = await services.ledger.apply(target.id, { type: "commit.check", proof, base });
  if (refusal) throw new Later("The base changed during the checks", 0);
  return proof;
}

/** Commits are signed only once GitHub has asked for that. A signed copy has the same tree, so the proof holds for it. */
async function pushProven(round: Round, proof: Proof, layers: Layer[]): Promise<void> {
  const { services, target } = round;
  try {
    await push(round, proof.commit, layers);
  } catch (error) {
    if (!(error instanceof Unsigned)) throw error;
    const commit = await sign(services, target, error.signer, layers);
    await record(round, { ...proof, commit });
    await push(round, commit, layers);
  }
}

async function push({ services, target, base, baseHead, signal }: Round, to: string, layers: Layer[]): Promise<void> {
  const {
    id,
    place,
    branch: { head: from },
  } = target;
  await heedEnding(services, target, from, signal);
  const attempts = layers.map(({ attempt }) => attempt.id);
  const intent = await services.ledger.apply(id, { type: "push.intend", attempts, from, to, base });
  if (intent.refusal) return;

  const repository = repositoryOf(services, place);
  const [outcome, branch] = await Promise.all([
    repository.push({ branch: branchOf(place.number), sha: to, expected: from }),
    describeBranch(repository, baseHead, to),
  ]);
  if (outcome === "moved") throw new Later("A person pushed during the checks", 0);
  await services.ledger.apply(id, { type: "branch.read", branch, since: intent.target.version });
}
