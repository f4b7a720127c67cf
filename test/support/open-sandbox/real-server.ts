const { env } = process;

/** The real server that the tests were given, if any, and how its sandboxes reach this machine. */
export const realServer = env.OPEN_SANDBOX_URL
  ? {
      url: env.OPEN_SANDBOX_URL,
      apiKey: env.OPEN_SANDBOX_API_KEY ?? "",
      image: env.FACTORY_IMAGE || "factory-codex",
      /** Each test has a gateway of its own at this name, on a free port. */
      gatewayName: new URL(env.FACTORY_GATEWAY_URL || "http://172.17.0.1").hostname,
      gatewayHost: env.FACTORY_GATEWAY_HOST || "172.17.0.1",
      /** Set only where the sandboxes' DNS leads `allowed.test` and the names under it to a web server. */
      sitePort: Number(env.OPEN_SANDBOX_SITE_PORT) || undefined,
    }
  : undefined;
