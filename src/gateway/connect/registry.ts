import { unescape as percentDecode } from "node:querystring";
import type { Registry } from "../../core/connection.ts";
import { addressUnder, relay, responseOf } from "./relay.ts";

const publicRegistry: string = "https://registry.npmjs.org/";
const maxBytes: number = 128 * 2 ** 20;

/** Serves a package's versions or its tarball. `own` is the registry's address on the gateway. */
export async function servePackage(
  registry: Registry,
  asked: string,
  own: string,
  request: Request,
): Promise<Response> {
  // For a tarball in a lockfile, npm puts the whole of its path after the gateway's.
  const prefix = new URL(registry.url).pathname.slice(1);
  // In `npm/-/npm-1.0.0.tgz`, what looks like the prefix is the package's name.
  const path = asked.startsWith(prefix) && !asked.startsWith(`${prefix}-/`) ? asked.slice(prefix.length) : asked;
  if (!holds(registry, path)) return Response.redirect(publicRegistry + path, 307);

  const url = addressUnder(registry, path);
  const answer = await relay(registry, url, request, maxBytes);
  const { location, "content-type": type = "" } = answer.headers;
  if (location) answer.headers.location = new URL(location, url).href.replace(registry.url, own);
  if (type.includes("json")) answer.body = Buffer.from(withTarballsAt(own, registry, answer.body.toString()));
  return responseOf(answer);
}

/** npm asks one registry for all that a lockfile names, so public packages are asked for here too. */
function holds({ scopes }: Registry, path: string): boolean {
  const [plain = ""] = path.split("?");
  const segments = percentDecode(plain).split("/");
  // The account's own pages, such as its list of tokens, are under `-/`.
  if (segments.find((segment) => segment !== ".") === "-") return false;
  return scopes.length === 0 || scopes.some((scope) => segments.includes(scope));
}

function withTarballsAt(own: string, { url }: Registry, json: string): string {
  return json.replaceAll(/("tarball"\s*:\s*")([^"]*)/g, (whole, key: string, escaped: string) => {
    const tarball = escaped.replaceAll("\\/", "/");
    return tarball.startsWith(url) ? key + own + tarball.slice(url.length) : whole;
  });
}
