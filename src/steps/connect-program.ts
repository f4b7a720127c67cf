import { places } from "../computers/computer.ts";

const folder = `${places.home}/.factory`;

/** On the agent's PATH. */
export const connectProgramPath = `${folder}/bin/factory-connect`;

export const connectTokenPath = `${folder}/connect-token`;

/** Lines for `sed` that turn each registry's address on the gateway back into its own. */
export const addressesPath = `${folder}/registries.sed`;

/** The text of `factory-connect`. */
export function connectProgram(gatewayUrl: string): string {
  return `#!/usr/bin/env node
const { readFileSync } = require("node:fs");
const [route, name, method = "GET", path = "", data, type = "application/json"] = process.argv.slice(2);

async function main() {
  if (!["call", "credential", "ready"].includes(route) || !name || (route === "call" && !path)) {
    throw new Error("Usage: factory-connect call NAME METHOD PATH [BODY | @FILE | @-] [CONTENT-TYPE]");
  }
  if (/^https?:/i.test(path)) throw new Error("Give a path under the connection's address, not a whole address.");
  const authorization = "Bearer " + readFileSync("${connectTokenPath}", "utf8");
  const body = data?.startsWith("@") ? readFileSync(data === "@-" ? 0 : data.slice(1)) : data;
  const url = [${JSON.stringify(gatewayUrl)}, "connect", route, name, path.replace(/^[/]/, "")].join("/");
  const headers = { authorization, accept: "application/json, */*", ...(body && { "content-type": type }) };
  const response = await fetch(url, { method: method.toUpperCase(), headers, body, redirect: "manual" });
  const answer = Buffer.from(await response.arrayBuffer());
  for (const header of ["link", "location", "retry-after"]) {
    if (response.headers.has(header)) console.error(header + ": " + response.headers.get(header));
  }
  if (!response.ok) throw new Error("HTTP " + response.status + " " + answer);
  process.stdout.write(answer);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
`;
}
