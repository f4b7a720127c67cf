import { expect } from "vitest";
import { approve, run } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

test("what a service leaves stays out of the commit, also while the agent mends setup", async ({ world }) => {
  const { maintainer, model, github } = world;
  const services = [{ name: "db", run: "touch installed; sleep 600", ready: "test -f installed" }];
  const settings = { services, setup: ["test ! -f broken"], checks: ["true"] };
  await github.commit({ ".github/factory.yml": JSON.stringify(settings) });
  model.script(run("touch work broken"), approve("Broke it"));
  model.script(run("rm broken"), approve("Mended it"));
  await maintainer.delegates({ title: "Work" });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["work"] }]);
});
