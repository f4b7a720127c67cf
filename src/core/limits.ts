export const limits = {
  passesPerTask: 4,
  /** How often a task may conflict with one that landed first, before such tasks take turns. */
  racesPerTask: 2,
  attemptsPerTarget: 50,
  attemptsPerTask: 4,
  /** How often a task waits out a limit by itself, before it waits for a writer. */
  parksPerTask: 10,
  conflictFollowUps: 3,
  tasksPerPlan: 20,
  probesPerRound: 5,
  roundsPerInquiry: 3,
  /** How often the supervisor is asked, before a moving issue ends the inquiry. */
  asksPerInquiry: 8,
  auditsPerEnding: 3,
  infrastructureRetries: 5,
  /** How often a comment's write may run out of retries in a row. With the pauses between, that is three days. */
  roundsPerComment: 64,
  computersKeptPerRepository: 10,
  /** A result goes into a receipt and the next prompt. Five comments can show a summary this long. */
  resultCharacters: 225_000,
  /** How long a task waits for a computer before it says so. */
  quietWaitMs: 15_000,
} as const;
