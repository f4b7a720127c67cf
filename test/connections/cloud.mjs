// Stand-ins for AWS's STS and a Kubernetes API. They run inside a computer, whose network has no way to the host's loopback.
import { createHash, createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";

const { key, cert, awsSecret, awsSession, clusterToken } = JSON.parse(readFileSync("cloud.json", "utf8"));

function sha256(data) {
  return createHash("sha256").update(data).digest("hex");
}

function isSigned({ method, url, headers }, body) {
  const [, scope, names, signature] = /\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(headers.authorization) ?? [];
  if (!scope || headers["x-amz-security-token"] !== awsSession) return false;
  const signed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const request = [method, url, "", signed.join(""), names, sha256(body)].join("\n");
  const claim = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha256(request)].join("\n");
  const sign = (secret, part) => createHmac("sha256", secret).update(part).digest();
  return [...scope.split("/"), claim].reduce(sign, `AWS4${awsSecret}`).toString("hex") === signature;
}

const identity = "<GetCallerIdentityResult><Arn>arn:aws:sts::1:assumed-role/reader</Arn></GetCallerIdentityResult>";

createServer(async (request, response) => {
  if (!isSigned(request, await text(request))) return response.writeHead(403).end();
  response.end(`<GetCallerIdentityResponse>${identity}</GetCallerIdentityResponse>`);
}).listen(4566, "127.0.0.1");

createTlsServer({ key, cert }, ({ headers }, response) => {
  if (headers.authorization !== `Bearer ${clusterToken}`) return response.writeHead(401).end();
  response.end("the cluster knows you");
}).listen(6443, "127.0.0.1");
