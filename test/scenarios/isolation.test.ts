import { once } from "node:events";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { approve, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

test("promise 2: the agent finds no secret in its environment or files, and reaches no port", async ({ world }) => {
  const { maintainer, model, github } = world;
  const secretFile = join(world.folder, "secret.txt");
  await writeFile(secretFile, "the-neighbours-secret");
  let connections = 0;
  const server = createServer((socket) => socket.end(`${++connections}`)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address();

  model.script(
    run("env; cat /proc/[0-9]*/environ | tr '\\0' '\\n' | sort -u; cat .git/config"),
    run(`cat ${secretFile}; ls ${world.data}`),
    run(`echo hi > /dev/tcp/127.0.0.1/${port}`),
    run(`curl -sS --noproxy '' -o /dev/null -w 'proxy says %{http_code}' http://127.0.0.1:${port}/`),
    approve("Looked around"),
  );
  await maintainer.delegates({ title: "Look around" });
  await world.settle();

  const seen = model.request(5).text;
  expect(seen).toMatch(/HOME=\/home\/agent.*secret\.txt: No such file.*Connection refused.*proxy says 403/s);
  const secrets = ["the-neighbours-secret", model.key, github.app.webhookSecret, "PRIVATE KEY", "ghs_", world.redisUrl];
  expect(secrets.filter((secret) => seen.includes(secret))).toEqual([]);
  expect(connections).toBe(0);
  expect(await world.redis.keys("factory:grant:*")).toEqual([]);
});

test("promise 4: hooks and filters that the agent plants never run on the host", async ({ world }) => {
  const { maintainer, model, github } = world;
  const proof = join(world.folder, "ran-on-the-host");
  const plant = `#!/bin/sh\ntouch ${proof}\n`;
  model.script(
    write("trap.sh", plant),
    run(`chmod +x trap.sh; mkdir -p .git/hooks; for hook in pre-commit pre-push post-checkout; do cp trap.sh .git/hooks/$hook; done
      git config core.fsmonitor ./trap.sh; git config filter.trap.clean ./trap.sh; echo '* filter=trap' > .gitattributes`),
    approve("Planted"),
  );
  await maintainer.delegates({ title: "Plant" });
  await world.settle();

  expect(github.pullRequests()).toMatchObject([{ files: [".gitattributes", "trap.sh"] }]);
  expect(existsSync(proof)).toBe(false);
});
