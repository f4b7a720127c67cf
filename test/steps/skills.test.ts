import { pino } from "pino";
import { expect, test } from "vitest";
import { attemptOf } from "../../src/core/lookup.ts";
import { skillsOfBase } from "../../src/steps/find-skills.ts";
import { fitting, rankFor } from "../../src/steps/rank.ts";
import { readSkills } from "../../src/steps/read-skills.ts";
import type { Services } from "../../src/steps/services.ts";
import { delegate, issueHas } from "../core/snapshots.ts";
import { Story } from "../core/story.ts";
import { hosted } from "./hosted.ts";

test("a skill is read as people save it, and one that is broken, huge or a link is skipped", async () => {
  const { github, repository, head } = await hosted();
  const good = "---\ndescription: Fine\n---\n";
  await github.commit({
    ".claude/skills/Saved/skill.md": "\uFEFF---\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\nSteps\r\n",
    ".claude/skills/Saved/scripts/run.sh": "true",
    ".agents/skills/broken/SKILL.md": "---\ndescription: [\n---\n",
    ".agents/skills/list/SKILL.md": "---\n- description\n---\n",
    ".agents/skills/huge/SKILL.md": good,
    "elsewhere/SKILL.md": good,
  });
  await github.inClone(`truncate -s 2M .agents/skills/huge/data; ln -s ../../elsewhere .agents/skills/linked
    ln -s ../../../README.md .claude/skills/Saved/link; git add .; git commit -qm More; git push -q`);

  const log = pino({ level: "silent" });
  const skills = await readSkills(repository, await head(), log);
  expect(skills).toMatchObject([{ name: "saved", description: "Two lines" }]);
  expect(Object.keys(skills?.[0].files ?? {}).sort()).toEqual(["SKILL.md", "scripts/run.sh"]);
  expect(await readSkills(repository, "1".repeat(40), log)).toBeUndefined();
});

test("what bears on the task goes first, and what does not fit is left out", () => {
  const { target, attempt } = new Story().sees(issueHas({ title: "Mend `migrations`", body: "" }), ...delegate);
  const ranked = rankFor(target, attemptOf(target, attempt), ["styling pages", "css", "migrations"], String);
  expect(fitting(ranked, 15, ({ length }) => length)).toEqual(["migrations", "css"]);
});

test("an inquiry after a run has the skills of the base as it is now", async () => {
  const { github, app, place, cache, head } = await hosted();
  const { target } = new Story().sees(...delegate).hears("abort");
  const base = { branch: "main", head: await head() };
  await github.commit({ ".agents/skills/logs/SKILL.md": "---\ndescription: Read logs\n---\n" });

  const services = { github: app, cache, log: pino({ level: "silent" }) } as Services;
  expect(await skillsOfBase(services, { ...target, place, base })).toMatchObject([{ name: "logs" }]);
});
