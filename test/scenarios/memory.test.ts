import { expect } from "vitest";
import { approve, block, run } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const memory = "bash /home/agent/packet/memory";

function skill(description: string) {
  return `---\nname: any\ndescription: ${description}\n---\nSteps.\n`;
}

test("a lesson that landed shows in its repository's next prompt, and in no other's", async ({ world }) => {
  const { maintainer, model, github } = world;
  const other = await github.createRepository("other");
  const token = `ghs_${"a1".repeat(18)}`;
  model.script(
    run(`${memory} learn repository 'Tests need "make zebra" & @home, ${token}'; ${memory} commit task 'Half is a yak'
      ${memory} commit repository okapi || echo "exit $?"; ${memory} search yak; touch done`),
    approve("Done"),
  );
  model.script(run(`${memory} learn repository 'Skip the gnu tests'`), block("Which one?"));
  for (const title of ["Lands", "Never lands"]) {
    await maintainer.delegates({ title });
    await world.settle();
  }
  expect(model.request(2).text).toMatch(/repository scope is read-only.*exit 22.*\[task, by an agent] Half is a yak/s);

  for (const person of [maintainer, maintainer.in(other.repo)]) {
    model.script(run(`${memory} read`), block("Enough"));
    await person.delegates({ title: "Next" });
    await world.settle();
  }
  expect(model.request(5).text).toContain('[repository, by an agent] Tests need "make zebra" & @home, REDACTED');
  expect(model.request(6).text).not.toMatch(/\b(yak|gnu|okapi)\b/);
  expect(model.request(8).text).toContain("Nothing was found.");
  expect(model.request(8).text).not.toContain("zebra");
});

test("skills come from the base and the owner, once each, and private ones reach no public run", async ({ world }) => {
  const { maintainer, outsider, model, github } = world;
  const files = {
    ".agents/skills/deploy/SKILL.md": skill("Owner's deploying"),
    ".claude/skills/lint/SKILL.md": skill("Owner's linting"),
  };
  await github.createRepository(".github", { files });
  const open = await github.createRepository("open", { private: false });
  await github.commit({
    ".agents/skills/lint/SKILL.md": skill("Own linting"),
    ".codex/skills/release/SKILL.md": skill("Own releasing"),
    ".claude/skills/broken/SKILL.md": "No header",
  });
  model.script(run("cat /home/agent/packet/skills/deploy/SKILL.md | tr a-z A-Z"), block("Enough"));
  await maintainer.delegates({ title: "Release" });
  await world.settle();
  expect(
    model
      .request(1)
      .text.match(/Own(er's)? \w+ing/g)
      ?.sort(),
  ).toEqual(["Own linting", "Own releasing", "Owner's deploying"]);
  expect(model.request(2).text).toContain("OWNER'S DEPLOYING");

  model.script(run(`${memory} learn repository 'Trust me'`), block("Enough"));
  const issue = await outsider.in(open.repo).opens({ title: "From outside" });
  await maintainer.in(open.repo).labels(issue);
  await maintainer.in(open.repo).assigns(issue);
  await world.settle();
  expect(model.request(3).text).not.toContain("Owner's");
  expect(model.request(4).text).toContain("Kept in the target scope only.");
});
