import type { Scenery } from "../../playground/scenery.ts";
import { inspect } from "../support/inspect.ts";
import { vendorPackage } from "../support/vendored-package.ts";

/** 15,000 files of 20 kB. */
const install = `
const fs = require("node:fs");
for (let folder = 0; folder < 150; folder++) {
  fs.mkdirSync(\`\${folder}\`);
  for (let file = 0; file < 100; file++) fs.writeFileSync(\`\${folder}/\${file}.js\`, crypto.getRandomValues(Buffer.alloc(20_000)));
}`;

const sources = `
for folder in src/{1..200}; do
  mkdir -p $folder
  for file in $folder/{1..100}.js; do printf '// %s%2000s\\n' $file > $file; done
done`;

/** The check fails unless the dependencies, the newest base and the agent's work are all there. */
const settings = { checks: ["test -s node_modules/dep/149/99.js -a -s src/latest.js -a -s greeting.txt"] };

/** Gives the base 20,000 files, and a lockfile from which `npm ci` makes 300 MB. */
export async function fillRepository({ github, folder }: Scenery): Promise<void> {
  await inspect(github, folder).inClone(`${vendorPackage(install)}; ${sources}
    mkdir -p .github; echo '${JSON.stringify(settings)}' > .github/factory.yml
    git add .; git -c gc.auto=0 commit -qm Grow; git push -q`);
}
