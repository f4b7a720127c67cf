export const limits = {
  passesPerTask: 4,
  attemptsPerTarget: 50,
  attemptsPerTask: 4,
  infrastructureRetries: 5,
} as const;
