import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { places } from "../../src/computers/computer.ts";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { collect } from "../../src/steps/collect.ts";
import { makeWarmStart } from "../../src/steps/make-warm-start.ts";
import { installedIn } from "../../src/steps/run-recipe.ts";
import { outputOf, testWith } from "../computers/fixtures.ts";

const test = testWith(({ folder }) =>
  localComputers({ folder: join(folder, "data/computers"), gatewayPort: undefined, programs: [] }),
);

/** Does what an install does, in far less time. */
const install = `cat package.json; mkdir -p node_modules ~/.npm/_cacache
  touch node_modules/dep ~/.npm/_cacache/download ~/tool; echo pass > ~/.npmrc`;

test.for([
  { does: "reads only its manifest", stays: true },
  { does: "reads a source", more: "cp README.md node_modules", stays: false },
  { does: "links a source", more: "ln README.md node_modules", stays: false },
  { does: "leaves a file that git would see", more: "touch generated", stays: false },
  { does: "may run the project's scripts", scripts: { postinstall: "ls > node_modules/index" }, stays: false },
  { does: "may run pnpm's own script", scripts: { "pnpm:devPreinstall": "ls" }, stays: false },
])("promises 2 and 5: if an install $does, its result stays: $stays", async (row, { computers, checkout }) => {
  const script = `echo '${JSON.stringify({ scripts: row.scripts })}' > package.json; echo node_modules > .gitignore
    git add .; git -c user.name=Ada -c user.email=ada@example.org commit -qm Depend; git rev-parse HEAD`;
  const { stdout: commit } = await execa("bash", ["-ec", script], { cwd: join(checkout.objects, "../..") });
  const spec = { name: "one", checkout: { ...checkout, commit }, allowedHosts: [], from: "7-key" };
  const installs = [`${install}; ${row.more ?? ""}`];
  await makeWarmStart(computers, {
    key: spec.from,
    spec: { ...spec, from: undefined },
    installs,
    outfit: { env: {}, services: [], tools: {} },
    secrets: [`${places.home}/.npmrc`],
    large: false,
    conditions: { minutes: 1, signal: new AbortController().signal },
  });

  const computer = await computers.create(spec);
  expect(await installedIn(computer, spec)).toEqual(row.stays ? installs : []);
  const left = await outputOf(computer, "git ls-files --others; cd; find . -type f ! -name '.factory-*' | sort");
  const download = "./.npm/_cacache/download";
  expect(left.split("\n")).toEqual(row.stays ? ["node_modules/dep", download, "./tool"] : [download]);
});

test("collecting reads no untouched file, and sees an edit that keeps size and time", async ({
  computer,
  checkout,
}) => {
  // An index that is newer than its files is one that git believes.
  await outputOf(computer, "sleep 1; touch ~/.factory-index");
  await outputOf(computer, "echo Howdy > README.md; touch -r build.sh README.md");
  const readAt = await outputOf(computer, "stat --format=%x build.sh");
  const { patch } = await collect(computer, checkout.commit);
  expect(Buffer.from(patch).toString()).toContain("+Howdy");
  expect(await outputOf(computer, "stat --format=%x build.sh")).toBe(readAt);
});
