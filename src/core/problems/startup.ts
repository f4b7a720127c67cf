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
  app_refused: {
    cause: "GitHub does not accept the App's credentials.",
    fix: "Check `APP_ID` and the private key against the App's settings page, and that this machine's clock is right.",
  },
  github_unreachable: { cause: "GitHub cannot be reached.", fix: "Check the network and `GITHUB_API_URL`." },
  redis_unreachable: {
    cause: "Redis cannot be reached.",
    fix: "Check `REDIS_URL`. Or unset it, and `factory start` runs a Redis of its own.",
  },
  port_unavailable: { cause: "Factory cannot listen on its port.", fix: "Free the port, or set `PORT` and `HOST`." },
  model_key_missing: {
    cause: "Factory has no key for the model.",
    fix: "Ask the admin to set `OPENAI_API_KEY` and restart Factory, then start the run again.",
  },
  chain_broken: {
    cause: "A target's receipts are damaged, so Factory does nothing more for it.",
    fix: "Restore Redis from a backup.",
  },
} satisfies Catalogue;
