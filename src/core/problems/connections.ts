import type { Catalogue } from "./explanation.ts";

export const connectionProblems = {
  connections_invalid: {
    cause: "The file that `FACTORY_CONNECTIONS` names is not a valid list of connections.",
    fix: "The admin must mend it. `docs/connections.md` lists its keys.",
  },
  connection_not_allowed: {
    cause: "The task asks for a connected system that the admin has not opened to this repository, or not for writing.",
    fix: "Ask the admin to allow it, or change `connections` in the settings. Then start the run again.",
  },
  connect_unavailable: {
    cause: "The computer could not reach its connected systems through the gateway.",
    fix: "Ask the admin to check `FACTORY_GATEWAY_URL`, and that every worker has the same `FACTORY_CONNECTIONS`.",
  },
  credential_helper_missing: {
    cause: "The computer could not run `factory-connect`, which needs Node 18 or later.",
    fix: "Ask the admin to add Node to the computer's image, then start the run again.",
  },
  provider_cli_missing: {
    cause: "The computer lacks the program for one of its connected systems.",
    fix: "Ask the admin to install it in the image, or under `/usr` for local computers. Then start the run again.",
  },
  credential_unavailable: {
    cause: "The admin's command gave no credential that may enter a computer.",
    fix: "Ask the admin to mend the connection's command, then start the run again.",
  },
} satisfies Catalogue;
