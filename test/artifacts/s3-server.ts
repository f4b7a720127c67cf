import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { packaged } from "../../src/text/packaged.ts";
import { freePorts } from "../support/ports.ts";

/** A real SeaweedFS on loopback until the test ends. Gives the settings that point Factory at its one bucket. */
export async function startS3(parent: string) {
  const folder = join(parent, "s3");
  await mkdir(folder);
  const [accessKey, secretKey] = ["factory", randomUUID()];
  const identities = [{ name: "factory", credentials: [{ accessKey, secretKey }], actions: ["Admin"] }];
  await writeFile(join(folder, "s3.json"), JSON.stringify({ identities }));

  const names = ["s3", "master", "volume", "filer"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await freePorts(names.length);
  const flags = {
    ...Object.fromEntries(names.map((name, n) => [name, ports[n]])),
    dir: ".",
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    s3: true,
    "s3.config": "s3.json",
    "s3.port.iceberg": 0,
    "s3.localSocket": "s3.sock",
    "filer.localSocket": "filer.sock",
    "master.peers": "none",
    "master.telemetry": false,
    "master.volumeSizeLimitMB": 64,
    "volume.max": 32,
    "volume.minFreeSpace": 0,
  };
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  const server = execa("setpriv", ["--pdeathsig", "KILL", "weed", "server", ...args], {
    cwd: folder,
    env: { PATH: `${packaged("node_modules/.cache/seaweedfs/bin")}:${process.env.PATH}` },
    extendEnv: false,
    reject: false,
  });
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await server;
  });

  const [endpoint, Bucket] = [`http://127.0.0.1:${ports[0]}`, "factory"];
  const credentials = { accessKeyId: accessKey, secretAccessKey: secretKey };
  const client = new S3Client({ endpoint, credentials, region: "us-east-1", forcePathStyle: true, maxAttempts: 1 });
  const patiently = { timeout: 50_000, interval: 200 };
  await Promise.race([
    vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket })), patiently),
    server.then(({ stderr }) => Promise.reject(new Error(`SeaweedFS ended: ${stderr.slice(-2000)}`))),
  ]);
  await vi.waitFor(
    () => client.send(new PutObjectCommand({ Bucket, Key: "ready", Body: "x".repeat(4096) })),
    patiently,
  );
  client.destroy();
  return {
    FACTORY_S3_BUCKET: Bucket,
    FACTORY_S3_ENDPOINT: endpoint,
    FACTORY_S3_ACCESS_KEY_ID: accessKey,
    FACTORY_S3_SECRET_ACCESS_KEY: secretKey,
  };
}
