import { approve, write } from "../../playground/model/steps.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { inspect } from "../support/inspect.ts";
import { bareCodex, bareStart } from "./bare-codex.ts";
import { fillRepository } from "./large-repository.ts";
import { atMost, type Figure, type Measurement, type Sample, within } from "./measurement.ts";

const comment: Figure = { name: "label to comment" };
const firstRequest: Figure = {
  name: "label to first model request",
  baseline: bareStart,
  targets: {
    small: within(2, bareStart),
    large: { says: "small + 1 s", holds: (value, median) => value <= median(firstRequest.name, "small") + 1000 },
  },
};
const pullRequest: Figure = { name: "agent end to pull request", targets: { small: atMost(500) } };

/** One issue, from its label to a pull request that is ready for review. It takes turns with bare Codex. */
export const measurement: Measurement = {
  inputs: { small: "one file", large: "20,000 files, an `npm ci` that makes 300 MB, and a base that moves" },
  figures: [{ name: bareStart }, comment, firstRequest, pullRequest],
  rounds: 11,
  warmsUp: true,
  async prepare(deployment, size) {
    const { maintainer } = deployment;
    if (size === "large") await fillRepository(deployment);
    let round = 0;
    return async () => {
      if (size === "large") {
        await maintainer.pushes("main", "Move on", "src/latest.js", `export const round = ${++round};\n`);
        await deployment.github.deliveries.idle();
      }
      return { ...(await bareCodex(deployment)), ...(await take(deployment)) };
    };
  },
};

async function take({ github, model, maintainer, folder, until }: Scenery): Promise<Sample> {
  const { repository, status, problems } = inspect(github, folder);
  const asked = model.requests.length;
  model.script(write("greeting.txt", "Hello\n"), approve("Added a greeting."));
  const issue = await maintainer.opens({ title: "Add a greeting", assignees: [maintainer.login] });
  await github.deliveries.idle();

  async function when(condition: () => unknown): Promise<number> {
    await until(() => condition() || problems(issue).length > 0);
    if (!condition()) throw new Error(`The run failed: ${problems(issue)}`);
    return performance.now();
  }

  const labelled = performance.now();
  const [commented, ready] = await Promise.all([
    when(() => status(issue)),
    when(() => repository.issues.at(-1)?.pull?.draft === false),
    maintainer.labels(issue),
  ]);
  await when(() => status(issue)?.includes("ready for review"));
  await github.deliveries.idle();

  return {
    [comment.name]: commented - labelled,
    [firstRequest.name]: model.request(asked + 1).at - labelled,
    // From the request that gets the final answer, so Codex's own ending is counted too.
    [pullRequest.name]: ready - model.request(asked + 2).at,
  };
}
