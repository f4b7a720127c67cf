import { type Environment, places } from "../computers/computer.ts";
import type { Connection, Registry } from "../core/connection.ts";
import { addressesPath, connectProgramPath } from "./connect-program.ts";

type Files = Record<string, string>;
type Of<Kind> = Extract<Connection, { kind: Kind }>;

const gcloudFolder = `${places.home}/.config/gcloud`;

/** Where `aws`, `gcloud` and `kubectl` look by themselves. The first connection of a kind is its default. */
export function helperFiles(connections: Connection[]): Files {
  return {
    ...awsFiles(connections.filter((one) => one.kind === "aws")),
    ...gcpFiles(connections.filter((one) => one.kind === "gcp")),
    ...kubernetesFiles(connections.filter((one) => one.kind === "kubernetes")),
  };
}

function helperOf(name: string): string {
  return `${connectProgramPath} credential ${name}`;
}

function awsFiles(all: Of<"aws">[]): Files {
  const sections = all.flatMap(({ name, region }, index) => {
    const headings = new Set([name === "default" ? name : `profile ${name}`, ...(index === 0 ? ["default"] : [])]);
    return [...headings].map((heading) => `[${heading}]\nregion = ${region}\ncredential_process = ${helperOf(name)}\n`);
  });
  return all.length > 0 ? { [`${places.home}/.aws/config`]: sections.join("\n") } : {};
}

function gcpFiles(all: Of<"gcp">[]): Files {
  const files = all.flatMap(({ name, audience, project }, index) => {
    const path = `${gcloudFolder}/connections/${name}.json`;
    const account = JSON.stringify({
      type: "external_account",
      audience,
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: "https://sts.googleapis.com/v1/token",
      credential_source: { executable: { command: helperOf(name), timeout_millis: 40_000 } },
    });
    const properties = `[auth]\ncredential_file_override = ${path}\n${project ? `[core]\nproject = ${project}\n` : ""}`;
    const defaults = [
      [`${gcloudFolder}/application_default_credentials.json`, account],
      [`${gcloudFolder}/active_config`, name],
    ];
    return [[path, account], [`${gcloudFolder}/configurations/config_${name}`, properties], ...(index ? [] : defaults)];
  });
  return Object.fromEntries(files);
}

function kubernetesFiles(all: Of<"kubernetes">[]): Files {
  if (!all[0]) return {};
  const exec = { apiVersion: "client.authentication.k8s.io/v1beta1", command: connectProgramPath };
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": all[0].name,
    clusters: all.map(({ name, server, certificateAuthority: pem }) => ({
      name,
      cluster: { server, "certificate-authority-data": pem && Buffer.from(pem).toString("base64") },
    })),
    users: all.map(({ name }) => ({ name, user: { exec: { ...exec, args: ["credential", name] } } })),
    contexts: all.map(({ name, namespace }) => ({ name, context: { cluster: name, user: name, namespace } })),
  };
  return { [`${places.home}/.kube/config`]: JSON.stringify(config) };
}

export function registryFiles(registries: Registry[], gatewayUrl: string, token: string): Files {
  if (registries.length === 0) return {};
  const settings = Object.entries(npmSettings(registries, gatewayUrl)).map(([key, value]) => `${key}=${value}\n`);
  const tokens = registries.map((one) => `${onGateway(one, gatewayUrl).replace(/^https?:/, "")}:_authToken=${token}\n`);
  const addresses = registries.map((one) => {
    const [from, to] = [onGateway(one, gatewayUrl).replaceAll(/[.[]/g, "\\$&"), one.url.replaceAll(/[&\\]/g, "\\$&")];
    const prefix = new URL(one.url).pathname.slice(1).replaceAll(/[.[*]/g, "\\$&");
    return `s#${from}\\(${prefix}\\)\\?#${to}#g\n`;
  });
  return { [`${places.home}/.npmrc`]: [...settings, ...tokens].join(""), [addressesPath]: addresses.join("") };
}

/** The same settings as variables, which outrank a repository's own `.npmrc`. */
export function registryVariables(registries: Registry[], gatewayUrl: string): Environment {
  const settings = Object.entries(npmSettings(registries, gatewayUrl));
  return Object.fromEntries(settings.map(([key, value]) => [`npm_config_${key.replace(/^[\w-]+$/, snake)}`, value]));
}

function snake(key: string): string {
  return key.replaceAll("-", "_");
}

/** npm sends a lockfile's private addresses only to its default registry, so the first one must be that. */
function npmSettings(registries: Registry[], gatewayUrl: string): Record<string, string> {
  const [first] = registries;
  if (!first) return {};
  const scoped = registries.flatMap((one) =>
    one.scopes.map((scope) => [`${scope}:registry`, onGateway(one, gatewayUrl)]),
  );
  return {
    registry: onGateway(first, gatewayUrl),
    "replace-registry-host": new URL(first.url).hostname,
    audit: "false",
    "update-notifier": "false",
    ...Object.fromEntries(scoped),
  };
}

function onGateway({ name }: Registry, gatewayUrl: string): string {
  return `${gatewayUrl}/connect/npm/${name}/`;
}
