import { isIPv4 } from "node:net";
import type { MiddlewareHandler } from "hono";
import type { Config } from "../../config/config.ts";
import { Fault } from "../../core/problem.ts";
import { askForPassword } from "./password.ts";

const proxyHeaders = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

/** Who may look: whoever has the password, or with none, whoever is on this machine. */
export function access(config: Config): MiddlewareHandler {
  const { FACTORY_DASHBOARD_HOST: host, FACTORY_DASHBOARD_URL: url, FACTORY_DASHBOARD_PASSWORD: password } = config;
  if (password) return askForPassword(password);
  if (!isLoopback(host)) throw new Fault("dashboard_password_missing", `It would listen on ${host}.`);
  if (url && !isLoopback(new URL(url).hostname))
    throw new Fault("dashboard_password_missing", `Its address is ${url}.`);

  // Refusing other names keeps out a web page whose own name has been pointed at 127.0.0.1.
  return async (c, next) => {
    const name = (c.req.header("host") ?? "").replace(/:\d+$/, "");
    if (isLoopback(name) && !proxyHeaders.some((header) => c.req.header(header))) return next();
    return c.text("Open the dashboard at localhost, with no proxy. Or set FACTORY_DASHBOARD_PASSWORD.", 403);
  };
}

function isLoopback(name: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(name) || (isIPv4(name) && name.startsWith("127."));
}
