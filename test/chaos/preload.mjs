import { existsSync } from "node:fs";
import files from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { Redis } from "ioredis";
import { AtomicDriver } from "../../dist/src/artifacts/atomic-driver.js";
import { LocalComputer } from "../../dist/src/computers/local/local-computer.js";

// Loaded into each worker. At the effects that no proxy can see, it waits for the harness, before and after.

const waiting = new Map();
let count = 0;
process.on("message", ({ id, word }) => {
  waiting.get(id)(word);
  waiting.delete(id);
});
process.channel.unref();

function ask(message) {
  return new Promise((resolve) => {
    waiting.set(message.id, resolve);
    process.send(message);
  });
}

/** The passage's `name` holds the target's id. */
async function enter(passage) {
  const id = ++count;
  return { word: await ask({ id, ...passage }), leave: () => ask({ id }) };
}

async function around(passage, act) {
  const { word, leave } = await enter(passage);
  const result = await act(word);
  await leave();
  return result;
}

function wrap(owner, name, wrapper) {
  const real = owner[name];
  owner[name] = function (...given) {
    return wrapper(() => real.apply(this, given), given, this);
  };
}

const inComputer = (effect, name) => ({ effect, name, detail: name.startsWith("check-") ? "check" : "attempt" });

wrap(AtomicDriver.prototype, "put", (put, [key]) => around({ effect: "artifact save", name: key, detail: key }, put));

wrap(LocalComputer.prototype, "run", (run, [command], { name }) => {
  const effect = (command.endsWith("setup.log") && "setup") || (command.endsWith("check.log") && "checks");
  return effect ? around(inComputer(effect, name), run) : run();
});

wrap(LocalComputer.prototype, "release", (release, _, { name }) =>
  around(inComputer("computer release", name), release),
);

wrap(Redis.prototype, "call", (call, given, redis) => {
  const words = given.flat().map(String);
  const stream = words[0] === "EVAL" && words.find((word) => word.startsWith("factory:receipts:"));
  if (!stream) return call();
  const receipts = words.filter((word) => word.startsWith('{"format":')).map((word) => JSON.parse(word));
  const detail = receipts.map(({ type }) => type).join();
  const queued = receipts.filter(({ type }) => type === "attempt.queued");
  return around({ effect: "receipt append", name: stream, detail, queued }, (word) => {
    const answer = call();
    // The command has left, so Redis carries it out, and the client sends it again once it is back.
    if (word === "hang up") redis.stream.destroy();
    return answer;
  });
});

// Factory gives up on a request to GitHub after 30 s, and one may be held for longer while other targets catch up.
const timeout = AbortSignal.timeout.bind(AbortSignal);
AbortSignal.timeout = (ms) => timeout(ms === 30_000 ? 300_000 : ms);

// A computer is begun with its folder, and can be opened once it has its spec.
const beingMade = new Map();
wrap(files, "mkdir", async (mkdir, [path]) => {
  const [, name] = /\/computers\/([^/]+)$/.exec(path) ?? [];
  if (name && !existsSync(path)) beingMade.set(`${path}/spec.json`, await enter(inComputer("computer create", name)));
  return mkdir();
});
wrap(files, "writeFile", async (writeFile, [path]) => {
  await writeFile();
  const made = beingMade.get(path);
  beingMade.delete(path);
  await made?.leave();
});
syncBuiltinESMExports();
