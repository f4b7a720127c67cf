import { inquiryOf } from "../agents/inquiry-context.ts";
import type { Probe } from "../core/inquiry/inquiry.ts";
import { Fault } from "../core/problem.ts";
import type { Attempt, Target } from "../core/state.ts";
import { readDefaultBranch } from "../github/default-branch.ts";
import { specOf } from "./computer-spec.ts";
import type { Workplace } from "./prepare.ts";
import { readBranch, repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";

/** A fresh computer at the inquiry's commit, or with an empty workspace. Nothing of the repository's is run in it. */
export async function prepareProbe(
  services: Services,
  target: Target,
  { id: name, agent }: Attempt,
  probe: Probe,
): Promise<Workplace> {
  const { commit } = inquiryOf(target, probe);
  if (!commit) throw new Error(`Inquiry ${probe.inquiry} has a task but no commit`);
  if (probe.source) await bring(services, target, commit);

  const spec = specOf(services, target, { name, commit, agent });
  const computer = await services.computers.create(probe.source ? spec : { ...spec, checkout: undefined });
  return { computer, base: commit, footing: "clean", recipe: { setup: [], checks: [] } };
}

async function bring(services: Services, { place, settings }: Target, commit: string): Promise<void> {
  const repository = repositoryOf(services, place);
  if (await repository.has(commit)) return;
  await readBranch(services, place, settings.base ?? (await readDefaultBranch(services.github, place)));
  if (!(await repository.has(commit))) throw new Fault("commit_gone", commit);
}
