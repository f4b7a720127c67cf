import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { Effort } from "../core/model.ts";
import { Fault } from "../core/problem.ts";
import { apiOf } from "../core/provider.ts";
import { WorkerLabels } from "../core/route.ts";
import { agentVariables, anthropic } from "./agent-variables.ts";
import { archiveVariables } from "./archive-variables.ts";
import { auditVariables } from "./audit-variables.ts";
import { cacheVariables } from "./cache-variables.ts";
import { connectionVariables } from "./connection-variables.ts";
import { dashboardVariables } from "./dashboard-variables.ts";
import { fleetVariables } from "./fleet-variables.ts";
import { imageVariables } from "./image.ts";
import { metricsVariables } from "./metrics-variables.ts";
import { priceVariables } from "./price-variables.ts";

type Environment = Record<string, string | undefined>;

const openAi = "https://api.openai.com/v1";

const Url = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" });

const Port = z.coerce.number("must be a number").int().min(0).max(65_535);

const Names = z.string().transform((text) => text.split(/\s*,\s*/).filter(Boolean));

const List = z.string().toLowerCase().pipe(Names);

const Allowance = z
  .string()
  .regex(/^[\w-]+ *= *[1-9]\d*$/, "must be a list such as acme=20,globex=2")
  .transform((text) => ({ organisation: text.replace(/ *=.*/, ""), limit: Number(text.replace(/.*=/, "")) }));

function count(fallback: number, most = Number.MAX_SAFE_INTEGER): z.ZodDefault<z.ZodCoercedNumber> {
  return z.coerce.number("must be a number").int().min(1).max(most).default(fallback);
}

/** Every setting of a deployment. `docs/configuration.md` explains each. */
export const Variables = z.object({
  APP_ID: z.coerce.number("must be the App's numeric id").int().optional(),
  PRIVATE_KEY: z.string().optional(),
  PRIVATE_KEY_PATH: z.string().optional(),
  WEBHOOK_SECRET: z.string().optional(),
  WEBHOOK_PROXY_URL: Url.optional(),
  GITHUB_API_URL: Url.default("https://api.github.com"),
  HOST: z.string().default("127.0.0.1"),
  PORT: Port.default(3000),
  REDIS_URL: z
    .string()
    .regex(/^(rediss?:\/\/|\/)/, "must be a redis:// or rediss:// address, or a socket's path")
    .optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: Url.default(openAi),
  OPENAI_AUTH_HEADER: z
    .string()
    .regex(/^[\w-]+$/, "must be a header's name, such as api-key")
    .toLowerCase()
    .default("authorization"),
  OPEN_SANDBOX_URL: Url.optional(),
  OPEN_SANDBOX_API_KEY: z.string().optional(),
  LOG_LEVEL: z.enum(["trace", "debug", "info", "warn", "error", "silent"]).default("info"),
  FACTORY_DATA: z.string().default(join(homedir(), ".factory")),
  FACTORY_MODEL: z.string().default("gpt-6.3-astra"),
  FACTORY_EFFORT: Effort.default("medium"),
  FACTORY_OTHER_MODELS: Names.default([]),
  FACTORY_MAX_EFFORT: Effort.optional(),
  FACTORY_SUPERVISOR_MODEL: z.string().optional(),
  FACTORY_SUPERVISOR_EFFORT: Effort.optional(),
  FACTORY_IMAGE: z.string().default("factory-codex"),
  ...imageVariables,
  ...connectionVariables,
  ...auditVariables,
  ...archiveVariables,
  ...metricsVariables,
  ...agentVariables,
  ...fleetVariables,
  ...cacheVariables,
  ...dashboardVariables,
  ...priceVariables,
  FACTORY_COMPUTER_CPUS: count(2),
  FACTORY_COMPUTER_MEMORY_MB: count(4096),
  FACTORY_GATEWAY_URL: Url.optional(),
  FACTORY_GATEWAY_HOST: z.string().default("127.0.0.1"),
  FACTORY_GATEWAY_PORT: Port.default(0),
  FACTORY_WORKER_LABELS: List.pipe(WorkerLabels).default([]),
  FACTORY_ATTEMPTS_AT_ONCE: count(10, 100),
  FACTORY_COMPUTERS: count(10),
  FACTORY_COMPUTERS_PER_ORG: count(10),
  FACTORY_COMPUTERS_BY_ORG: List.pipe(z.array(Allowance)).default([]),
  FACTORY_TARGETS_PER_REPOSITORY: count(20),
  FACTORY_START_SECONDS: count(60, 86_400),
  FACTORY_STALL_SECONDS: count(300, 86_400),
  FACTORY_KEEP_SECONDS: z.coerce.number("must be a number").int().min(0).max(43_200).default(3600),
  FACTORY_ATTEMPT_SECONDS: count(7200, 86_400),
  FACTORY_ATTEMPT_TOKENS: count(50_000_000),
  FACTORY_TARGET_TOKENS: count(250_000_000),
  FACTORY_DAILY_TOKENS_PER_ORG: count(1_000_000_000),
  FACTORY_ATTACHMENTS: z.coerce.number("must be a number").int().min(0).max(20).default(10),
  FACTORY_WRITES_PER_MINUTE: count(75),
  FACTORY_WRITES_PER_HOUR: count(480),
});

/** What git needs of the host's environment to reach GitHub. */
const forGit = /^(PATH|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;

export interface Config extends z.infer<typeof Variables> {
  gitEnvironment: Record<string, string>;
}

/** The process's environment, over a `.env` in the working folder. */
export function readEnvironment(): Environment {
  const file = existsSync(".env") ? parseEnv(new TextDecoder().decode(readFileSync(".env"))) : {};
  return { ...file, ...process.env };
}

export function readConfig(environment: Environment): Config {
  // Compose files and CI systems pass a variable that is not set as an empty one.
  const given = Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const { data, error } = Variables.safeParse(Object.fromEntries(given));
  if (error) {
    throw new Fault(
      "environment_invalid",
      error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join("\n"),
    );
  }
  return {
    ...data,
    FACTORY_DATA: resolve(data.FACTORY_DATA.replace(/^~(?=\/|$)/, homedir())),
    GITHUB_API_URL: data.GITHUB_API_URL.replace(/\/+$/, ""),
    gitEnvironment: Object.fromEntries(given.filter(([name = ""]) => forGit.test(name))),
  };
}

/** A server of one's own may need no key. OpenAI and Anthropic always do. The supervisor needs the same as Codex. */
export function lacksModelKey(config: Config, agent: string = "codex"): boolean {
  if (apiOf(agent) === "messages") return !config.ANTHROPIC_API_KEY && config.ANTHROPIC_BASE_URL === anthropic;
  return !config.OPENAI_API_KEY && config.OPENAI_BASE_URL === openAi;
}

/** Where people browse: the API is on a subdomain of it, or under `/api/v3`. */
export function webUrlOf({ GITHUB_API_URL }: Config): string {
  return new URL(GITHUB_API_URL).origin.replace("//api.", "//");
}
