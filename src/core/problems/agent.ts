import type { Catalogue } from "./explanation.ts";

export const agentProblems = {
  agent_missing: {
    cause: "The agent's program is not installed in the computer.",
    fix: "Ask the admin to install Factory with its optional npm dependencies and the agent, as `docs/agents.md` says, or to add the agent to the computer's image.",
  },
  agent_died: {
    cause: "The agent's process ended before its work was done.",
    fix: "Start the run again. If it repeats, ask the admin whether the computer has enough memory and disk.",
  },
  agent_error: {
    cause: "The agent stopped with an error.",
    fix: "Mend what the error names, then start the run again.",
  },
  model_key_refused: {
    cause: "The model provider refused Factory's key.",
    fix: "Ask the admin to set `OPENAI_API_KEY` (for Claude Code, `ANTHROPIC_API_KEY`) to a key that may use this model, then start the run again.",
  },
  model_request_refused: {
    cause: "The model provider refused the request.",
    fix: "Ask the admin to check the model's name, and that `OPENAI_BASE_URL` serves the Responses API (for Claude Code, that `ANTHROPIC_BASE_URL` serves the Messages API). Then start the run again.",
  },
  model_policy_refused: {
    cause: "The model provider refused the task under its usage policy.",
    fix: "Reword the issue and start the run again, or give the task to a person.",
  },
  model_rate_limited: {
    cause: "The model provider's rate limit was reached.",
    fix: "Say `/factory run` once the limit has reset. If it repeats, ask the admin to run fewer attempts at once.",
  },
  model_usage_limit: {
    cause: "The account at the model provider has reached its quota or spending limit.",
    fix: "Ask the admin to raise the limit or add credit, then start the run again.",
  },
  model_context_exceeded: {
    cause: "The conversation outgrew the model's context window.",
    fix: "Shorten the issue or split it into smaller ones, then start the run again.",
  },
  model_unreachable: {
    cause: "The model could not be reached, or kept failing.",
    fix: "Check the provider's status and start the run again. If it repeats, ask the admin to check `OPENAI_BASE_URL` (for Claude Code, `ANTHROPIC_BASE_URL`).",
  },
  token_budget_spent: {
    cause: "The attempt has spent its budget of model tokens.",
    fix: "Say `/factory run` to go on from the work so far with a new budget. For a larger one, raise `limits.attemptTokens` if it is set, or ask the admin to raise `FACTORY_ATTEMPT_TOKENS`.",
  },
  target_budget_spent: {
    cause: "The run has spent its budget of model tokens, which all its tasks share.",
    fix: "Say `/factory run` to go on from the work so far with a new budget. For a larger one, raise `limits.targetTokens` if it is set, or ask the admin to raise `FACTORY_TARGET_TOKENS`.",
  },
  daily_budget_spent: {
    cause: "The organisation has spent its budget of model tokens for the day.",
    fix: "Say `/factory run` after midnight UTC, or once the admin has raised `FACTORY_DAILY_TOKENS_PER_ORG`.",
  },
  gateway_token_refused: {
    cause: "The gateway does not know this token: its attempt has ended or lost its lease.",
    fix: "Start the run again.",
  },
  gateway_request_refused: {
    cause: "The agent sent a request that the gateway does not pass on.",
    fix: "Ask the admin to check that the computer has the version of the agent that Factory pins.",
  },
  gateway_request_too_large: {
    cause: "The agent's request to the model was larger than the gateway allows.",
    fix: "Tell the agent in the issue to open fewer or smaller images, then start the run again.",
  },
} satisfies Catalogue;
