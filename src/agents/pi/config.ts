import { type Environment, places } from "../../computers/computer.ts";
import type { Brief } from "../agent.ts";
import { wrapGh } from "../gh.ts";
import { longestPauseMs } from "../waits.ts";

/**
 * Configures and starts Pi in one call to the computer. `--no-approve` makes it ignore the repository's `.pi`.
 * Even so it would rename `.pi/commands` to `.pi/prompts`, unless that exists. Git does not see an empty folder.
 */
export const command: string = `
command -v pi > /dev/null || { echo '{"type":"missing"}'; exit 127; }
${wrapGh}
[ ! -d .pi/commands ] || mkdir -p .pi/prompts
mkdir -p "$PI_CODING_AGENT_DIR" &&
printf %s "$FACTORY_PI_MODELS" > "$PI_CODING_AGENT_DIR/models.json" &&
printf %s "$FACTORY_PI_SETTINGS" > "$PI_CODING_AGENT_DIR/settings.json" &&
printf %s "$FACTORY_PI_EXTENSION" > "$PI_CODING_AGENT_DIR/factory.mjs" &&
unset \${!FACTORY_PI_@} FACTORY_GH_SETTINGS &&
exec pi --mode rpc --model factory/granted --offline --session-id "$FACTORY_SESSION" --no-approve --no-mcp --no-skills \\
  --no-prompt-templates --no-extensions --extension "$PI_CODING_AGENT_DIR/factory.mjs"`;

const settings: object = {
  steeringMode: "all",
  cacheWarming: "off",
  httpIdleTimeoutMs: 240_000,
  // Enough to outlast a restart of the gateway.
  retry: { maxRetries: 8, baseDelayMs: 1000, maxAgentDelayMs: longestPauseMs },
};

/** What `command` needs. */
export function piEnvironment(gatewayUrl: string, { token, effort, resultSchema }: Brief): Environment {
  const model = {
    // The gateway puts in the name that the token was granted.
    id: "granted",
    input: ["text", "image"],
    reasoning: true,
    // In place of Pi's own, which asks for summaries. Some providers refuse that.
    samplingParams: { reasoning: { effort } },
    compat: { supportsMaxOutputTokens: false },
  };
  const factory = { baseUrl: `${gatewayUrl}/v1`, api: "openai-responses", apiKey: token, models: [model] };
  return {
    PI_CODING_AGENT_DIR: `${places.home}/.pi/agent`,
    PI_TELEMETRY: "0",
    FACTORY_PI_MODELS: JSON.stringify({ providers: { factory } }),
    FACTORY_PI_SETTINGS: JSON.stringify(settings),
    FACTORY_PI_EXTENSION: askingFor(resultSchema),
  };
}

/** Pi has no setting for a result's schema. A request with no tools is for a summary of the history, and stays free. */
function askingFor(schema: Brief["resultSchema"]): string {
  const text = JSON.stringify({ format: { type: "json_schema", name: "result", schema, strict: true } });
  return `export default (pi) => {
  pi.on("before_provider_request", ({ payload }) => (payload.tools ? { ...payload, text: ${text} } : payload));
};`;
}
