import { type Context, Hono } from "hono";
import { accountOf, type Caller, mayChangeWorkflows } from "../access/caller.ts";
import { push } from "../acts/push.ts";
import type { Env } from "../hub.ts";
import type { Repository } from "../state/records.ts";
import { Refusal } from "../state/refusal.ts";
import { admitToGit } from "./admit.ts";
import { lfsRoutes } from "./lfs.ts";

export const gitRoutes = new Hono<Env>()
  .get("/:owner/:repo/info/refs", (c) => serve(c, "info/refs"))
  .post("/:owner/:repo/git-upload-pack", (c) => serve(c, "git-upload-pack"))
  .post("/:owner/:repo/git-receive-pack", (c) => serve(c, "git-receive-pack"))
  .route("/", lfsRoutes)
  .onError((error, c) => {
    if (!(error instanceof Refusal)) throw error;
    return c.text(error.message, error.status, { "www-authenticate": 'Basic realm="GitHub"' });
  });

async function serve(c: Context<Env>, path: string): Promise<Response> {
  const { hub } = c.var;
  const service = path === "info/refs" ? c.req.query("service") : path;
  if (!service) throw new Refusal(403, "Please upgrade your git client.");

  const { caller, repository } = await admitToGit(c, service === "git-receive-pack");
  const input = new Uint8Array(await c.req.arrayBuffer());
  const answer = (): Promise<Response> => httpBackend(c, caller, repository, { path, input });
  return path === "git-receive-pack" ? push({ hub, actor: accountOf(caller) }, repository, answer) : answer();
}

async function httpBackend(
  c: Context<Env>,
  caller: Caller,
  { git }: Repository,
  { path, input }: { path: string; input: Uint8Array },
): Promise<Response> {
  const env = {
    GIT_PROJECT_ROOT: git.path,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: c.req.header("git-protocol") ?? "",
    PATH_INFO: `/${path}`,
    QUERY_STRING: new URL(c.req.url).search.slice(1),
    REQUEST_METHOD: c.req.method,
    REMOTE_USER: "account" in caller ? caller.account.login : "",
    CONTENT_TYPE: c.req.header("content-type") ?? "",
    CONTENT_LENGTH: String(input.length),
    HTTP_CONTENT_ENCODING: c.req.header("content-encoding") ?? "",
    MAY_CHANGE_WORKFLOWS: String(mayChangeWorkflows(caller)),
  };
  const { stdout } = await git.run(["http-backend"], { env, input, reject: false });
  return cgiResponse(Buffer.from(stdout));
}

function cgiResponse(output: Buffer): Response {
  const end = output.indexOf("\r\n\r\n");
  const lines = output.toString("latin1", 0, end).matchAll(/^([\w-]+): (.*)$/gm);
  const headers = new Headers([...lines].map(([, name = "", value = ""]) => [name, value]));
  const status = Number.parseInt(headers.get("status") ?? "200", 10);
  return new Response(output.subarray(end + 4), { status, headers });
}
