import { join } from "node:path";
import { type Artifacts, openArtifacts } from "../src/artifacts/artifacts.ts";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";

/** The deployment's bucket, or else a folder of this host's. */
export async function artifactsOf(config: Config): Promise<Artifacts> {
  const { FACTORY_S3_BUCKET: name, FACTORY_S3_ENDPOINT: endpoint, FACTORY_S3_REGION: region } = config;
  const { FACTORY_S3_ACCESS_KEY_ID: accessKeyId, FACTORY_S3_SECRET_ACCESS_KEY: secretAccessKey } = config;
  if (!(name || endpoint || accessKeyId || secretAccessKey))
    return openArtifacts(join(config.FACTORY_DATA, "artifacts"));
  if (!(name && accessKeyId && secretAccessKey)) throw new Fault("bucket_incomplete");
  const { openBucket } = await import("../src/artifacts/bucket.ts");
  return openBucket({ name, endpoint, region, accessKeyId, secretAccessKey });
}

/** Otherwise a wrong key or name would show only once a model had been paid. */
export async function tryBucket(artifacts: Artifacts, worker: string): Promise<void> {
  const folder = `trial-${worker}`;
  try {
    await artifacts.save(folder, "empty", "");
    await Promise.all([artifacts.load(folder, "empty"), artifacts.list(folder)]);
    await artifacts.remove(folder);
  } catch (error) {
    // flydrive's own message names only the file.
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new Fault("bucket_unusable", String(cause), { cause });
  }
}
