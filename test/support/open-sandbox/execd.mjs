// Runs inside bubblewrap, once for each user of a stand-in sandbox, and answers as execd does.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createRelay } from "node:net";
import { dirname } from "node:path";
import { pipeline } from "node:stream";
import { buffer, json } from "node:stream/consumers";

const { doors } = JSON.parse(process.argv[2]);
/** How long a command's stream stays open after its last event. */
const graceMs = 200;
const commands = new Map();

async function runCommand(request, response) {
  const { command, cwd, background, envs } = await json(request);
  if (cwd && !fs.existsSync(cwd)) return answer(response, 400, { code: "INVALID_REQUEST_BODY", message: "no cwd" });
  const id = randomUUID();
  const emit = (event) => response.write(`${JSON.stringify({ ...event, timestamp: Date.now() })}\n\n`);
  const end = (event) => emit(event) + setTimeout(() => response.end(), graceMs);
  const fail = (evalue) => end({ type: "error", error: { ename: "CommandExecError", evalue, traceback: [] } });
  const logs = ["stdout", "stderr"].map((type) => ({ type, ...hiddenFile(`/tmp/${id}.${type}`) }));
  const files = logs.map(({ writer }) => writer);

  response.writeHead(200, { "content-type": "text/event-stream" });
  emit({ type: "init", text: id });
  emit({ type: "ping", text: "pong" });
  try {
    if (process.getuid() === 0) unseal();
    const child = spawn("bash", ["-c", command], { cwd, env: envs, stdio: ["ignore", ...files], detached: true });
    commands.set(id, child);
    child.on("error", (error) => fail(error.message));
    child.on("exit", (code) => {
      if (process.getuid() === 0) seal();
      const events = logs.flatMap(({ type, reader }) => drain(reader).map((text) => ({ type, text })));
      if (background) return signal(child, "SIGKILL");
      for (const event of events) emit(event);
      return code === 0 ? end({ type: "execution_complete" }) : fail(`${code ?? -1}`);
    });
    if (background) end({ type: "execution_complete" });
  } catch (error) {
    fail(`fork/exec /usr/bin/bash: ${error.message}`);
  } finally {
    for (const file of files) fs.closeSync(file);
  }
}

/** execd keeps output in a folder that only root can read. */
function hiddenFile(path) {
  const ends = { writer: fs.openSync(path, "w"), reader: fs.openSync(path, "r") };
  fs.unlinkSync(path);
  return ends;
}

function drain(reader) {
  const lines = fs.readFileSync(reader, "utf8").split(/\r\n|\r|\n/);
  fs.closeSync(reader);
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line) => line || "\n");
}

function isRunning(child) {
  return child.exitCode === null && child.signalCode === null;
}

function signal(child, name) {
  try {
    process.kill(-child.pid, name);
  } catch {}
}

function interrupt(_request, response, { searchParams }) {
  const child = commands.get(searchParams.get("id"));
  if (!child || !isRunning(child)) return answer(response, 500, { code: "RUNTIME_ERROR", message: "not running" });
  signal(child, "SIGTERM");
  setTimeout(() => isRunning(child) && signal(child, "SIGKILL"), 3000);
  return response.end();
}

function status(_request, response, { pathname }) {
  const id = pathname.split("/").at(-1);
  const child = commands.get(id);
  if (!child) return answer(response, 404, { code: "INVALID_REQUEST_BODY", message: "command not found" });
  return answer(response, 200, { id, running: isRunning(child), exit_code: child.exitCode });
}

async function upload(request, response) {
  const form = await new Response(await buffer(request), { headers: request.headers }).formData();
  const { path, mode = 755 } = JSON.parse(await form.get("metadata").text());
  const content = Buffer.from(await form.get("file").arrayBuffer());
  if (!/^[0-7]+$/.test(`${mode}`)) throw new Error(`invalid mode ${mode}`);
  unseal();
  fs.mkdirSync(dirname(path), { recursive: true });
  if (fs.existsSync(path)) fs.chmodSync(path, 0o600);
  fs.writeFileSync(path, content);
  fs.chmodSync(path, (mode % 10) * 0o111);
  seal();
  response.end();
}

/** Both users are one to the kernel. So what root owns is given, for its owner, the rights that others would have. */
function seal() {
  if (![...commands.values()].some(isRunning)) fs.chmodSync("/run/factory", 0o555);
}

function unseal() {
  fs.chmodSync("/run/factory", 0o755);
}

function download(request, response, { searchParams }) {
  const path = searchParams.get("path");
  if (!fs.existsSync(path)) return answer(response, 404, { code: "FILE_NOT_FOUND", message: "file not found" });
  const { size } = fs.statSync(path);
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(request.headers.range ?? "") ?? [];
  if (first === undefined) return pipeline(fs.createReadStream(path), response, () => {});
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  if (start >= size) return answer(response, 416, { code: "UNKNOWN", message: "" });
  const end = Math.min(size - 1, first && last ? Number(last) : size);
  return pipeline(fs.createReadStream(path, { start, end }), response.writeHead(206), () => {});
}

function answer(response, code, body) {
  response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
}

const routes = {
  "GET /ping": (_request, response) => response.end(),
  "POST /command": runCommand,
  "DELETE /command": interrupt,
  "GET /command/status": status,
  "POST /files/upload": upload,
  "GET /files/download": download,
};

for (const { address, port, path } of doors) {
  createRelay({ allowHalfOpen: true }, (socket) => {
    pipeline(socket, connect({ path, allowHalfOpen: true }), socket, () => {});
  }).listen(port, address);
}

createServer(async (request, response) => {
  const url = new URL(request.url, "http://execd");
  const route = routes[`${request.method} ${url.pathname.split("/", 3).join("/")}`];
  try {
    if (route) await route(request, response, url);
    else response.writeHead(404).end("404 page not found");
  } catch (error) {
    answer(response, 500, { code: "RUNTIME_ERROR", message: error.message });
  }
}).listen("/sockets/execd", () => console.log("listening"));
