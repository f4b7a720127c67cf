import { installedPrograms } from "../installed.ts";

export const piVersion: string = "1.12.0";

export function piPrograms(): string[] {
  return installedPrograms("pi", piVersion);
}
