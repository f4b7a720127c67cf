import type { Catalogue } from "./explanation.ts";

export const dashboardProblems = {
  dashboard_password_missing: {
    cause: "Other machines could reach the dashboard, and it has no password.",
    fix: "Set `FACTORY_DASHBOARD_PASSWORD`. Or unset `FACTORY_DASHBOARD_HOST` and `FACTORY_DASHBOARD_URL`, to keep it on loopback.",
  },
  dashboard_port_unavailable: {
    cause: "The dashboard cannot listen on its port.",
    fix: "Set `FACTORY_DASHBOARD_PORT` to a free port other than `PORT`, and check `FACTORY_DASHBOARD_HOST`. Or set `FACTORY_DASHBOARD=false`.",
  },
} satisfies Catalogue;
