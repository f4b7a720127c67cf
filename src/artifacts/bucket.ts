import { S3Driver } from "flydrive/drivers/s3";
import { type Artifacts, artifactsOn } from "./artifacts.ts";

interface Bucket {
  name: string;
  /** Undefined for Amazon's own. */
  endpoint: string | undefined;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

/** The AWS SDK is slow to load, so import this file only once a bucket is wanted. */
export function openBucket({ name, endpoint, region, ...credentials }: Bucket): Artifacts {
  return artifactsOn(
    new S3Driver({
      bucket: name,
      endpoint,
      region,
      credentials,
      visibility: "private",
      // What follows is the part of S3 that other makers' servers have too.
      supportsACL: false,
      forcePathStyle: endpoint !== undefined,
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    }),
  );
}
