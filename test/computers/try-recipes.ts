import { localComputers } from "../../src/computers/local/local-computers.ts";
import { tryRecipe } from "../../src/steps/run-recipe.ts";

// A program of its own, so that it can have a small disk. It prints how each recipe ended.

const { FOLDER: folder = "", RECIPES: recipes = "" } = process.env;
const computers = localComputers({ folder, gatewayPort: undefined, programs: [] });
const spec = { name: "a", checkout: undefined, allowedHosts: [] };
const conditions = { minutes: 1, signal: new AbortController().signal };
for (const recipe of JSON.parse(recipes)) {
  const trial = tryRecipe(computers, spec, { setup: [], checks: [], ...recipe }, conditions);
  const statuses = trial.then(({ results }) => results.map(({ status }) => status).join());
  console.log(await statuses.catch((error) => error.problem?.code ?? error));
}
await computers.close();
