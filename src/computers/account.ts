import { type Environment, places } from "./computer.ts";
import { proxyPort } from "./egress.ts";

export const gitIdentity = "[user]\nname = Factory agent\nemail = agent@factory.invalid\n";

/** What every command of the agent's starts with. It reaches loopback and `directHosts` without the proxy. */
export function agentEnvironment(...directHosts: string[]): Environment {
  const proxy = `http://127.0.0.1:${proxyPort}`;
  const direct = ["localhost", "127.0.0.1", "::1", ...directHosts].join(",");
  return {
    HOME: places.home,
    USER: "agent",
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: direct,
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: direct,
  };
}
