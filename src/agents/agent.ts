import type { Computer } from "../computers/computer.ts";
import type { Problem } from "../core/problem.ts";
import type { Usage } from "../core/usage.ts";

export interface Agent {
  readonly name: string;
  /** The folder under the computer's home in which it keeps its conversations. */
  readonly sessions: string;
  /** Starts a fresh conversation in the computer's workspace, and opens its first turn with the prompt. */
  start(computer: Computer, brief: Brief): Promise<Conversation>;
  /** Starts the agent again on a conversation that it keeps in the computer. No turn runs until something is said. */
  resume(computer: Computer, brief: Brief, session: string): Promise<Conversation>;
  /** Follows the agent's latest process from its first line, whoever started it and whether or not it still runs. */
  attach(computer: Computer, past: Past): Conversation;
}

export interface Past extends Pick<Brief, "resultSchema" | "signal"> {
  session: string;
  /** All that `say` was given for this process. */
  said: readonly Message[];
}

export interface Brief {
  prompt: string;
  /** Files in the computer, which the model sees with the prompt. */
  images?: string[];
  /** The JSON Schema that the last message of each turn must meet. */
  resultSchema: Record<string, unknown>;
  model: string;
  effort: string;
  /** Whether the model may search the web. The token must allow it too. */
  webSearch?: boolean;
  /** The attempt's gateway token. */
  token: string;
  /** `owner/name`, which `gh api` puts in place of `{owner}/{repo}`. */
  repository?: string;
  /** Ends the conversation's events. It does not end the agent: `computer.halt()` does. */
  signal: AbortSignal;
}

export interface Conversation {
  /** The agent's own name for it. */
  session: string;
  /** For one reader. Ends on the brief's signal, or with `failed` if the agent dies. */
  events: AsyncIterable<AgentEvent>;
  /** Enters the running turn, or opens the next one if none runs. The model hears each id once. */
  say(message: Message): Promise<void>;
}

export interface Message {
  id: string;
  text: string;
}

export type AgentEvent =
  /** Something for the log that people read: a command, its output, the agent's words. */
  | { type: "output"; text: string }
  /** Any other sign of life, with the number of the agent's commands that now run. */
  | { type: "alive"; commands: number }
  /** The conversation's total so far. */
  | { type: "used"; usage: Usage }
  /** A message given to `say` has entered the conversation. */
  | { type: "heard"; id: string }
  /** The turn is over, and `text` is its last message. Held back while something said is still unheard. */
  | { type: "answered"; text: string }
  | { type: "failed"; problem: Problem };
