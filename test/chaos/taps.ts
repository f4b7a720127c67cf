import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Teardown } from "../../cli/teardown.ts";
import type { Interceptor } from "../../playground/github/faults.ts";
import { issueNodeId, repositoryNodeId } from "../../playground/github/state/node-id.ts";
import type { Effect } from "./matrix.ts";
import type { Target } from "./target.ts";
import type { Task } from "./task.ts";

/** Something that Factory is about to do for a target. */
export interface Passage {
  target: Target;
  /** Of what an attempt does. */
  task?: Task;
  /** Undefined for a request that the matrix has no row for. */
  effect: Effect | undefined;
  detail: string;
  /** Of a request to GitHub. */
  request?: { method: string; path: string; writes: boolean };
  /** Lets it happen. The word goes to the worker's preload. */
  proceed(word?: string): Promise<Response>;
}

/** Every tap hands each passage to this, and Factory gets what it answers. */
export type Gate = (passage: Passage) => Promise<Response>;

export function badGateway() {
  return Response.json({ message: "Server Error" }, { status: 502 });
}

/** The first that matches the method, path and body. */
const requests: [RegExp, Effect][] = [
  [/query Snapshot/, "snapshot read"],
  [/access_tokens/, "token mint"],
  [/^POST \S+git-upload-pack/, "fetch"],
  [/^POST \S+git-receive-pack/, "push"],
  [/^POST .*factory:hook:/, "hook action"],
  [/^POST \S+\/comments /, "comment create"],
  [/^PATCH \S+\/comments\//, "comment edit"],
  [/^POST \S+\/reactions /, "reaction"],
  [/^POST \S+\/check-runs /, "check run"],
  [/^POST \S+\/pulls /, "PR create"],
  [/^PATCH \S+\/pulls\//, "PR edit"],
  [/markPullRequestReadyForReview/, "PR mark ready"],
];

export function tapGitHub(targets: Target[], gate: Gate): Interceptor {
  return async (request, proceed) => {
    const [{ method }, { pathname: path }] = [request, new URL(request.url)];
    const body = await request.clone().text();
    const target = targets.find(({ repository, name }) => {
      if (path.startsWith("/app/")) return body.includes(`[${repository.id}]`);
      if (path !== "/graphql") return path.replace(".git", "").includes(`/${name}/`);
      return [repositoryNodeId(repository), ...repository.issues.map(issueNodeId)].some((id) =>
        body.includes(`:"${id}"`),
      );
    });
    if (!target) return proceed();
    const [, effect] = requests.find(([pattern]) => pattern.test(`${method} ${path} ${body}`)) ?? [];
    const reads = method === "GET" || effect === "fetch" || effect === "token mint";
    const writes = path === "/graphql" ? body.includes('"mutation') : !reads;
    const detail = /factory:(\w+)/.exec(body)?.[1] ?? "";
    return gate({ target, effect, detail, request: { method, path, writes }, proceed });
  };
}

/** Gives the address that GitHub should deliver to. */
export function tapWebhooks(teardown: Teardown, targets: Target[], gate: Gate, server: () => string) {
  return listen(teardown, async (request) => {
    const body = await request.text();
    const { repository, action, sender } = JSON.parse(body);
    const proceed = () => forward(server(), request.headers, body);
    const target = targets.find(({ name }) => name === repository?.name);
    if (!target || sender?.type === "Bot") return proceed();
    return gate({
      target,
      effect: "webhook intake",
      detail: `${request.headers.get("x-github-event")}.${action}`,
      proceed,
    });
  });
}

/** Gives the origin that Factory should take for the model's. */
export function tapModel(teardown: Teardown, targets: Target[], gate: Gate, model: string) {
  return listen(teardown, async (request) => {
    const body = await request.text();
    const proceed = () => forward(model + new URL(request.url).pathname, request.headers, body);
    const target = targets.find((one) => one.isNamedIn(body));
    const detail = body.includes('_call_output"') ? "last" : "first";
    if (!target) return proceed();
    return gate({ target, task: target.taskOfPrompt(body), effect: "model request", detail, proceed });
  });
}

/** With no effect, it says that the one with this id is over. */
interface Message extends Pick<Passage, "effect" | "detail"> {
  id: number;
  name: string;
  queued?: { task: string; attempt: string }[];
}

/** The other end of `preload.mjs`. */
export function tapWorker(worker: ChildProcess, targets: Target[], gate: Gate) {
  const underWay = new Map<number, () => void>();
  const tell = (id: number, word = "") => worker.send({ id, word }, () => {});

  worker.on("message", async ({ id, effect, name, detail, queued = [] }: Message) => {
    if (!effect) return underWay.get(id)?.();
    const proceed = (word?: string) =>
      new Promise<Response>((resolve) => {
        underWay.set(id, () => resolve(new Response()));
        tell(id, word);
      });
    const target = targets.find((one) => new RegExp(`\\b${one.id}\\b`).test(name));
    for (const { task, attempt } of queued)
      target?.tasks.find(({ issue }) => task === `${issue}`)?.attempts.add(attempt);
    await (target ? gate({ target, task: target.taskOfPath(name), effect, detail, proceed }) : proceed());
    if (underWay.delete(id)) tell(id);
  });
}

async function listen(teardown: Teardown, answer: (request: Request) => Promise<Response>) {
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  teardown.add(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** It reads the answer to its end, so that the effect is over when it returns. */
async function forward(url: string, given: Headers, body: string) {
  const headers = [...given].filter(([name]) => !/^(host|connection|content-length|transfer-encoding)$/.test(name));
  try {
    const answer = await fetch(url, { method: "POST", headers: [...headers, ["connection", "close"]], body });
    const type = answer.headers.get("content-type") ?? "";
    return new Response(await answer.text(), { status: answer.status, headers: { "content-type": type } });
  } catch {
    return badGateway();
  }
}
