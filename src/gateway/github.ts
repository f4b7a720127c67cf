import { Hono } from "hono";
import type { Logger } from "pino";
import { Later } from "../core/later.ts";
import type { GitHub } from "../github/github.ts";
import type { Allowance } from "../github/reads/allowance.ts";
import { howToRead, type Page, readForAgent } from "../github/reads/read.ts";
import { ReadRefusal } from "../github/reads/refusal.ts";
import type { Grants } from "../ledger/grants.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { granted } from "./granted.ts";

interface GitHubParts {
  grants: Grants;
  ledger: Ledger;
  github: GitHub;
  allowance: Allowance;
  log: Logger;
}

const maxAnswerBytes: number = 1024 * 1024;

/** The read-only GitHub that `gh` sees from inside a computer. */
export function readOnlyGitHub({ grants, ledger, github, allowance, log }: GitHubParts): Hono {
  const api = new Hono();

  api.all("/graphql", () => failure(403, `Factory serves no GraphQL, which most gh commands need. ${howToRead}`));

  api.get("*", granted(grants), async (context) => {
    const { target: id, attempt } = context.var.grant;
    const target = await ledger.read(id);
    if (!target) return failure(403, "This attempt has no repository.");
    const url = new URL(context.req.url);
    const accept = context.req.header("accept") ?? "";
    return respond(url, await readForAgent({ github, allowance, target, attempt }, url, accept));
  });

  api.notFound(() =>
    failure(
      403,
      "GitHub is read-only here. Leave your changes in the work tree and say the rest in your result: " +
        "Factory publishes both. If you meant to read, add `-X GET`, since `-f` and `-F` make gh send a POST.",
    ),
  );

  api.onError((error) => {
    if (error instanceof ReadRefusal) return failure(error.status, error.message);
    if (error instanceof Later) return failure(429, "GitHub's rate limit was reached. Go on with what you have.");
    log.warn({ err: error }, "The gateway could not read from GitHub");
    return failure(502, "GitHub did not answer. Try again.");
  });
  return api;
}

function respond(url: URL, { answer, next }: Page): Response {
  const [type, body] =
    typeof answer === "string" ? ["text/plain", answer] : ["application/json", JSON.stringify(answer)];
  if (Buffer.byteLength(body) > maxAnswerBytes) {
    return failure(422, "The answer is over 1 MiB. Ask for a smaller per_page, or for /files in place of a diff.");
  }
  const headers = new Headers({ "content-type": `${type}; charset=utf-8` });
  if (next) headers.set("link", `<${new URL(next, url)}>; rel="next"`);
  return new Response(body, { headers });
}

/** In the shape of GitHub's errors, whose message `gh` prints. */
function failure(status: number, message: string): Response {
  return Response.json({ message }, { status });
}
