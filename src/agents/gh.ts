import { type Environment, places } from "../computers/computer.ts";
import type { Brief } from "./agent.ts";

/** The one host to which `gh` speaks plain HTTP. So the gateway can be its proxy, and needs no certificate. */
const host: string = "github.localhost";

/** What `gh` asks its proxy for. The name is never resolved. */
export const ghApiHost: string = `api.${host}`;

const folder: string = `${places.home}/.factory/bin`;

/**
 * Bash for the head of the command that starts an agent, so it costs no round trip. It needs `ghEnvironment`.
 * It puts a wrapper before the real `gh`, so that no other program gets these settings.
 */
export const wrapGh: string = `
install -D /dev/stdin ${folder}/gh <<WRAPPER
#!/bin/sh
export PATH=\${PATH@Q} $FACTORY_GH_SETTINGS
exec gh "\\$@"
WRAPPER
PATH=${folder}:$PATH`;

export function ghEnvironment(gatewayUrl: string, { token, repository }: Brief): Environment {
  const settings = {
    GH_HOST: host,
    GH_REPO: repository ? `${host}/${repository}` : "",
    GH_TOKEN: token,
    GH_NO_UPDATE_NOTIFIER: "1",
    DO_NOT_TRACK: "1",
    HTTP_PROXY: gatewayUrl,
    http_proxy: gatewayUrl,
    NO_PROXY: "",
    no_proxy: "",
  };
  const assignments = Object.entries(settings).map(([name, value]) => `${name}='${value.replaceAll("'", "'\\''")}'`);
  return { FACTORY_GH_SETTINGS: assignments.join(" ") };
}
