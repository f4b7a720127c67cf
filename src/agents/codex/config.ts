import { stringify } from "smol-toml";

/** The variable from which Codex reads the gateway token. */
export const tokenVariable: string = "FACTORY_MODEL_KEY";

interface CodexSettings {
  /** What comes before `/responses`. */
  baseUrl: string;
  model: string;
  effort: string;
  webSearch?: boolean;
}

/** The text of `config.toml`. It trusts no project, so a repository's own `.codex` is ignored. */
export function codexConfig({ baseUrl, model, effort, webSearch = false }: CodexSettings): string {
  return stringify({
    // Codex would see through a router's `vendor/model`, and use a wire format that is OpenAI's own.
    // With a name that it does not know it offers plain functions. The gateway puts the real name back.
    model: model.replaceAll("/", "-"),
    model_reasoning_effort: effort,
    // Nobody reads summaries or answers questions, and some providers refuse a request for either.
    model_reasoning_summary: "none",
    tools: { experimental_request_user_input: { enabled: false } },
    model_provider: "factory",
    // The computer is the sandbox.
    approval_policy: "never",
    sandbox_mode: "danger-full-access",
    // A login shell would replace the computer's PATH.
    allow_login_shell: false,
    shell_environment_policy: { exclude: ["FACTORY_*"] },
    check_for_update_on_startup: false,
    web_search: webSearch ? "live" : "disabled",
    analytics: { enabled: false },
    feedback: { enabled: false },
    agents: { enabled: false },
    skills: { bundled: { enabled: false } },
    features: {
      plugins: false,
      apps: false,
      hooks: false,
      goals: false,
      unbounded_connection_retries: false,
      // Only a login shell would read it.
      shell_snapshot: false,
    },
    model_providers: {
      factory: {
        name: "factory",
        base_url: baseUrl,
        env_key: tokenVariable,
        wire_api: "responses",
        supports_websockets: false,
        // Without this, the newer models are offered no search.
        supports_standalone_web_search: webSearch,
        request_max_retries: 4,
        // Enough to outlast a restart of the gateway.
        stream_max_retries: 10,
        stream_idle_timeout_ms: 240_000,
      },
    },
  });
}
