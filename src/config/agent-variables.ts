import { z } from "zod";
import { AgentName, agentNames } from "../core/agent-choice.ts";

export const anthropic = "https://api.anthropic.com";

export const agentVariables = {
  ANTHROPIC_API_KEY: z.string().optional(),
  ANTHROPIC_BASE_URL: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// address" })
    .default(anthropic),
  FACTORY_AGENTS: z
    .string()
    .transform((text) =>
      text
        .toLowerCase()
        .split(/\s*,\s*/)
        .filter(Boolean),
    )
    .pipe(z.array(z.enum(agentNames, `must be a list of these: ${agentNames.join(", ")}`)).min(1, "must name an agent"))
    .default(AgentName.options),
  FACTORY_CLAUDE_MODEL: z.string().default("claude-opus-5-6"),
  FACTORY_CLAUDE_IMAGE: z.string().optional(),
  FACTORY_PI_IMAGE: z.string().optional(),
};
