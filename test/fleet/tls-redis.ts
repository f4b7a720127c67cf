import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { packaged } from "../../src/text/packaged.ts";
import { freePorts } from "../support/ports.ts";

/** A real Redis until the test ends. It speaks only TLS, and its users have the rights that the manual gives. */
export async function startTlsRedis(folder: string, users: string[]) {
  const subject = ["-subj", "/CN=redis", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", "redis.key", "-out", "redis.pem"];
  await execa("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { cwd: folder });

  const [rule = ""] = /^user worker-1 .*$/m.exec(await readFile(packaged("docs/workers.md"), "utf8")) ?? [];
  const [port] = await freePorts(1);
  const settings = [
    ...["bind 127.0.0.1", "port 0", `tls-port ${port}`, 'save ""'],
    ...["tls-cert-file redis.pem", "tls-key-file redis.key", "tls-auth-clients no"],
    ...["user default off", "user admin on >password-of-admin ~* &* +@all"],
    ...users.map((user) => rule.replace("worker-1", user).replace("PASSWORD", `password-of-${user}`)),
  ];
  await writeFile(join(folder, "redis.conf"), settings.join("\n"));
  const server = execa("redis-server", ["redis.conf"], { cwd: folder, reject: false });

  const ca = join(folder, "redis.pem");
  const urlOf = (user: string) => `rediss://${user}:password-of-${user}@127.0.0.1:${port}?ca=${ca}`;
  const admin = new Redis(urlOf("admin"), { tls: { ca: await readFile(ca) } }).on("error", () => {});
  onTestFinished(async () => {
    admin.disconnect();
    server.kill();
    await server;
  });
  await admin.ping();
  return { urlOf, admin };
}
