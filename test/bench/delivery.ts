import { approve, write } from "../../playground/model/steps.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { inspect } from "../support/inspect.ts";
import type { Measurement, Sample } from "./measurement.ts";

const comment = { name: "label to comment", target: { ms: 250 } };
const firstRequest = { name: "label to first model request", target: { times: 3 } };
const pullRequest = { name: "agent end to pull request", target: { ms: 1000 } };

/** One issue, from its label to a pull request that is ready for review. */
export const delivery: Measurement = { figures: [comment, firstRequest, pullRequest], take };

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
