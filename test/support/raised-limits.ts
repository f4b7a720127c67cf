import type { Limits } from "../../playground/github/access/rate-limits.ts";

const plenty = 10_000_000;

/** For a run of many targets: the stand-in's rate limits, and the variables that raise Factory's own to match. */
export const raisedLimits = {
  github: {
    requestsPerHour: plenty,
    graphqlPointsPerHour: plenty,
    writesPerMinute: plenty,
    writesPerHour: plenty,
  } satisfies Limits,
  env: { FACTORY_WRITES_PER_MINUTE: `${plenty}`, FACTORY_WRITES_PER_HOUR: `${plenty}` },
};
