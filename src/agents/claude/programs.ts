import { installedPrograms } from "../installed.ts";

export const claudeVersion: string = "2.1.361";

export function claudePrograms(): string[] {
  return installedPrograms("claude", claudeVersion);
}
