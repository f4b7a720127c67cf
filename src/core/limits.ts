export const limits = {
  passesPerTask: 4,
  attemptsPerTarget: 50,
  attemptsPerTask: 4,
  infrastructureRetries: 5,
  computersKeptPerRepository: 10,
  /** How long a task waits for a computer before it says so. */
  quietWaitMs: 15_000,
} as const;
