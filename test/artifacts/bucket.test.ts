import { expect, test } from "vitest";
import { artifactsOf, tryBucket } from "../../cli/artifacts.ts";
import { readConfig } from "../../src/config/config.ts";
import { emptyFolder } from "../processes/command.ts";
import { startS3 } from "./s3-server.ts";

test("a real bucket keeps artifacts as a folder does, and a wrong setting is found at once", async () => {
  const FACTORY_DATA = await emptyFolder();
  const bucket = await startS3(FACTORY_DATA);
  const open = (settings: object) => artifactsOf(readConfig({ FACTORY_DATA, ...settings }));

  for (const artifacts of [await open(bucket), await open({})]) {
    await tryBucket(artifacts, "me");
    await artifacts.save("check-1-1", "packet/prompt.md", "Hello 🎉");
    await artifacts.save("check-1-10", "candidate.patch", Uint8Array.of(9, 0, 255, 9).subarray(1, 3));
    await artifacts.save("check-1-10", "empty", "");
    // SeaweedFS lists an emptied folder for a while.
    expect(await artifacts.folders()).toEqual(expect.arrayContaining(["check-1-1", "check-1-10"]));

    await artifacts.remove("check-1-1");
    expect(await artifacts.load("check-1-1", "packet/prompt.md")).toBeUndefined();
    expect(await artifacts.list("check-1-10")).toEqual(["candidate.patch", "empty"]);
    expect(await artifacts.load("check-1-10", "candidate.patch")).toEqual(Uint8Array.of(0, 255));
    expect(await artifacts.load("check-1-10", "empty")).toEqual(new Uint8Array());
    await expect(artifacts.remove("")).rejects.toThrow("Cannot store");
  }

  const locked = await open({ ...bucket, FACTORY_S3_SECRET_ACCESS_KEY: "wrong" });
  await expect(tryBucket(locked, "me")).rejects.toThrow("SignatureDoesNotMatch");
  await expect(open({ ...bucket, FACTORY_S3_BUCKET: "" })).rejects.toThrow("settings are incomplete");
});
