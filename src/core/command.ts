import type { Problem } from "./problem.ts";

export const commandNames = ["steer", "abort", "run", "approve", "plan", "investigate", "status", "help"] as const;
export type CommandName = (typeof commandNames)[number];

/** What a comment asks for. `text` is the rest of the comment. */
export type Command = { name: CommandName; text: string } | { name: "unclear"; problem: Problem };

/** A comment that holds a command. */
export interface CommandSeen {
  id: number;
  /** The issue or pull request that it is on. */
  on: number;
  where: "target" | "sub-issue" | "pull request" | "another pull request";
  author: string;
  authorId: number;
  byWriter: boolean;
  at: number;
  command: Command;
}

export type Reply = { kind: "help" } | { kind: "status" } | { kind: "refusal"; problem: Problem };
