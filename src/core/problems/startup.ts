import type { Catalogue } from "./explanation.ts";

export const startupProblems = {
  environment_invalid: {
    cause: "The environment has a setting that Factory cannot use.",
    fix: "Correct it, in the environment or in `.env`. `docs/configuration.md` lists every setting.",
  },
  app_incomplete: {
    cause: "The GitHub App's credentials are incomplete.",
    fix: "Set `APP_ID`, `WEBHOOK_SECRET`, and `PRIVATE_KEY` or `PRIVATE_KEY_PATH`. Or set none, and `factory start` creates an App.",
  },
  app_missing: {
    cause: "Factory has no GitHub App yet.",
    fix: "Set `APP_ID`, `WEBHOOK_SECRET`, and `PRIVATE_KEY` or `PRIVATE_KEY_PATH`. Or create an App with `factory start` or `factory serve`, on the same data folder.",
  },
  app_lacks_access: {
    cause: "The App does not ask for all that `app.yml` lists.",
    fix: "Add what is missing under Permissions & events, on the App's settings page.",
  },
  app_not_installed: {
    cause: "The App is not installed anywhere.",
    fix: "Choose Install App on its settings page, and pick the repositories.",
  },
  installation_lacks_access: {
    cause: "An installation has not granted all that `app.yml` lists.",
    fix: "Once the App asks for it, an owner of the account must accept the request on the installation's settings page.",
  },
  installation_suspended: {
    cause: "An installation is suspended.",
    fix: "Unsuspend it on its settings page, or uninstall it.",
  },
  app_refused: {
    cause: "GitHub does not accept the App's credentials.",
    fix: "Check `APP_ID` and the private key against the App's settings page, and that this machine's clock is right.",
  },
  github_unreachable: { cause: "GitHub cannot be reached.", fix: "Check the network and `GITHUB_API_URL`." },
  redis_unreachable: {
    cause: "Redis cannot be reached.",
    fix: "Check `REDIS_URL`. Or unset it, and `factory start` runs a Redis of its own.",
  },
  redis_url_missing: {
    cause: "A server and a worker that run apart must share one Redis, and `REDIS_URL` is not set.",
    fix: "Set `REDIS_URL`. Or use `factory start`, which runs both with a Redis of its own.",
  },
  redis_too_old: { cause: "Factory needs Redis 6.2 or later.", fix: "Upgrade Redis." },
  redis_evicts: {
    cause: "When its memory is full, this Redis may drop keys, and with them receipts and jobs.",
    fix: "Set `maxmemory-policy noeviction` in its configuration.",
  },
  redis_not_durable: {
    cause: "This Redis has no append-only file, so a crash would lose recent receipts.",
    fix: "Set `appendonly yes` in its configuration.",
  },
  git_unfit: { cause: "Factory needs git 2.38 or later on its `PATH`.", fix: "Install or upgrade git." },
  gateway_port_taken: {
    cause: "The gateway's port is taken, most likely by a worker that is running.",
    fix: "Stop that worker, or give this command a free `FACTORY_GATEWAY_PORT` and a `FACTORY_GATEWAY_URL` that leads to it.",
  },
  computer_not_found: {
    cause: "There is no computer of that name.",
    fix: "`factory computers list` names those that exist. It needs the same settings and data folder as the worker.",
  },
  computer_unfit: {
    cause: "A new computer could not read its own checkout.",
    fix: "Check that it has bash and git, and that the agent's user owns `/workspace`.",
  },
  model_made_no_call: {
    cause: "The model did not give back a word that only a command could tell it.",
    fix: "Set `FACTORY_MODEL` and `OPENAI_BASE_URL` to a model and a server that support tool calls in the Responses API.",
  },
  port_unavailable: { cause: "Factory cannot listen on its port.", fix: "Free the port, or set `PORT` and `HOST`." },
  model_key_missing: {
    cause: "Factory has no key for the model.",
    fix: "Ask the admin to set `OPENAI_API_KEY`, or `ANTHROPIC_API_KEY` for Claude Code, and restart Factory. Then start the run again.",
  },
} satisfies Catalogue;
