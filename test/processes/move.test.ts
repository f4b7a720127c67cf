import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import { Memory } from "../../src/ledger/memory.ts";
import { emptyFolder, factory } from "./command.ts";

test("a stopped Factory with no App moves between data folders, and a closed pipe is no error", async () => {
  const folder = await emptyFolder();
  const server = await startRedis(join(folder, "old/redis"));
  const redis = new Redis(server.url);
  await new Memory(redis).note(42, { id: "one", text: "A yak" });
  await redis.quit();
  await server.stop();
  const at = (FACTORY_DATA: string, ...args: string[]) => factory(args, folder, { FACTORY_DATA }).child;

  const { stdout } = await at("old", "export");
  await writeFile(join(folder, "factory.jsonl"), stdout);
  const unread = at("old", "export");
  unread.stdout.destroy();
  expect((await at("new", "import", "factory.jsonl")).stdout).toBe("Imported 1 chain. Here already: 0. Refused: 0.");
  expect(await unread).toMatchObject({ exitCode: 0, stderr: "" });
});
