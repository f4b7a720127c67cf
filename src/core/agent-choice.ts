import { z } from "zod";
import type { Target, Task } from "./state.ts";
import { lineageOf } from "./tree.ts";

export const agentNames = ["codex", "claude", "pi"] as const;
export const AgentName = z.enum(agentNames);
export type AgentName = z.infer<typeof AgentName>;

/** What an issue's `agent:<name>` labels ask for, known or not. */
export function agentsIn(labels: string[]): string[] {
  const names = labels.flatMap((label) => /^agent\s*:\s*(.+)$/i.exec(label.trim())?.[1]?.toLowerCase() ?? []);
  return [...new Set(names.map((name) => name.replace(/^claude[ _-]?code$/, "claude")))];
}

/** The nearest issue that chooses an agent, among this one and its parents. */
export function labelledAt(target: Target, issue: number): { at: number; names: string[] } | undefined {
  return lineageOf(target, issue)
    .map((at) => ({ at, names: target.issues[at]?.outline?.agents ?? [] }))
    .find(({ names }) => names.length > 0);
}

/** Undefined unless the labels name exactly one agent that Factory has. */
export function soleAgent([name, second]: string[]): AgentName | undefined {
  return second ? undefined : AgentName.safeParse(name).data;
}

export function agentOf(target: Target, { issue, followUp }: Task): AgentName {
  const subject = target.inquiries.find(({ id }) => id === followUp?.probe?.inquiry)?.subject;
  return soleAgent(labelledAt(target, issue)?.names ?? subject?.agents ?? []) ?? target.settings.agent;
}
