import type { Config } from "../../config/config.ts";
import { Fault } from "../../core/problem.ts";
import { type Listening, listen } from "../listen.ts";
import { dashboardRoutes } from "./routes.ts";
import type { Sources } from "./sources.ts";

const usualPort = 3100;

/** Serves the dashboard on a port of its own. */
export async function serveDashboard(config: Config, sources: Sources): Promise<Listening> {
  const routes = dashboardRoutes(config, sources);
  let reason = `Port ${config.PORT} takes the webhooks.`;
  for (const port of portsToTry(config).filter((port) => port === 0 || port !== config.PORT)) {
    try {
      return await listen(routes, config.FACTORY_DASHBOARD_HOST, port);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      reason = error.problem.detail ?? "";
    }
  }
  throw new Fault("dashboard_port_unavailable", reason);
}

/** A dashboard that nobody has pointed at must not keep Factory from starting. */
function portsToTry({ PORT, FACTORY_DASHBOARD_PORT, FACTORY_DASHBOARD_URL }: Config): number[] {
  if (FACTORY_DASHBOARD_PORT !== undefined) return [FACTORY_DASHBOARD_PORT];
  if (PORT === 0) return [0];
  return FACTORY_DASHBOARD_URL ? [usualPort] : [usualPort, 0];
}
