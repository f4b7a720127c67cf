import { createPrivateKey } from "node:crypto";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { SignJWT } from "jose";
import { test as base } from "vitest";
import { startGitHub } from "../../playground/github/stand-in.ts";

const permissions = { issues: "write", pull_requests: "write", contents: "write", checks: "write", statuses: "read" };
const events = ["issues", "issue_comment", "sub_issues", "issue_dependencies", "pull_request", "push"];

export const test = base.extend({
  world: async ({ task: _ }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "stand-in-"));
    const github = await startGitHub({ folder, permissions, events });
    await use(await populate(github, folder));
    await github.close();
    await rm(folder, { recursive: true });
  },
});

async function populate(github, folder) {
  /** A path with no leading slash is under the first repository. */
  function as(token) {
    async function call(route, body?, headers = {}) {
      const [method, path] = route.split(" ");
      const url = path.startsWith("/") ? github.api + path : `${github.api}/repos/${github.repo}/${path}`;
      const authorization = token && { authorization: `Bearer ${token}` };
      const response = await fetch(url, {
        method,
        body: JSON.stringify(body),
        headers: { ...authorization, ...headers },
      });
      const isJson = response.headers.get("content-type")?.includes("json");
      return {
        status: response.status,
        headers: response.headers,
        body: await (isJson ? response.json() : response.text()),
      };
    }
    const graphql = async (query, variables?) => (await call("POST /graphql", { query, variables })).body;
    return Object.assign(call, { token, graphql });
  }

  function jwt(life = "9m", key = createPrivateKey(github.app.privateKey)) {
    const claims = new SignJWT({ iss: String(github.app.id) }).setIssuedAt().setExpirationTime(life);
    return claims.setProtectedHeader({ alg: "RS256" }).sign(key);
  }

  async function mint(narrowing = {}) {
    return as(await jwt())(`POST /app/installations/${github.installationId}/access_tokens`, narrowing);
  }

  async function clone(token) {
    const cwd = await mkdtemp(join(folder, "clone-"));
    const env = { GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_GLOBAL: "/dev/null" };
    const git = (...args) =>
      execa("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd, env });
    await git(
      "clone",
      `${github.api.replace("//", token ? `//x-access-token:${token}@` : "//")}/${github.repo}.git`,
      ".",
    );
    async function commit(path, text) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), text);
      await git("add", ".");
      await git("commit", "-m", `Write ${path}`);
      return (await git("rev-parse", "HEAD")).stdout;
    }
    return { git, commit };
  }

  return {
    github,
    as,
    jwt,
    mint,
    clone,
    app: as((await mint()).body.token),
    maintainer: as(github.tokens.maintainer),
    outsider: as(github.tokens.outsider),
    announced: () => github.deliveries.all.map(({ event, action }) => (action ? `${event}.${action}` : event)),
  };
}
