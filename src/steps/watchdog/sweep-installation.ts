import type { Target } from "../../core/state.ts";
import { withUnheardFeedback } from "../../github/feedback.ts";
import { ensureLabels, type Installed, survey } from "../../github/installations.ts";
import type { Installation } from "../../ledger/sweeps.ts";
import { lookAgain } from "../hint.ts";
import type { Services } from "../services.ts";
import { followIssues } from "./follow-issues.ts";
import { followFarBlockers, followMove, followPushes, followSettings } from "./follow-repository.ts";
import { runsIn } from "./runs.ts";
import { overlapMs } from "./schedule.ts";
import { tryEach } from "./try-each.ts";

/** Finds what happened since the last whole sweep. One that dies or skips something leaves that mark where it was. */
export async function sweepInstallation(services: Services, { id, installed }: Installation): Promise<void> {
  const { github, repositories, log } = services;
  const [began, since] = [Date.now(), await repositories.sweptUntil(id)];
  const octokit = await github.installation(id);
  const surveyed = await survey(octokit, installed, since);
  const open = surveyed.filter(({ archived }) => !archived);
  const runs = new Map<Installed, Target[]>();

  const whole = await tryEach(log, surveyed, async (repository) => {
    const running = await runsIn(services, repository.repositoryId);
    await followMove(services, repository, running);
    if (repository.archived) return;
    runs.set(repository, running);
    await followSettings(services, repository, running);
    if (repository.pushed) await followPushes(services, repository, running);
    if (repository.changed) await followIssues(services, repository, since);
  });
  // CI's results change no time that a list could be filtered by, so the open pull requests are asked about.
  await lookAgain(services, await withUnheardFeedback(octokit, [...runs.values()].flat(), since));
  if (whole) await repositories.markSwept(id, began - overlapMs);

  const heard = new Set(open.map(({ repository }) => repository.toLowerCase()));
  await tryEach(log, open, (repository) => followFarBlockers(services, repository, runs.get(repository) ?? [], heard));
  await tryEach(log, open, (repository) => label(services, repository));
}

async function label({ github, repositories }: Services, repository: Installed): Promise<void> {
  const { labels } = (await repositories.intake(repository)).intake;
  if (await repositories.hasLabels(repository, labels)) return;
  if (!(await github.budget.hasSpareWrites(repository.installationId))) return;
  await ensureLabels(github, repository, labels);
  await repositories.markLabelled(repository, labels);
}
