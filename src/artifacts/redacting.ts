import type { Artifacts } from "./artifacts.ts";

/** Text is for people, and is redacted. Bytes, such as a candidate's patch, stay exact. */
export function redactingText(artifacts: Artifacts, redact: (text: string) => string): Artifacts {
  return {
    ...artifacts,
    save: (attempt, name, data) => artifacts.save(attempt, name, typeof data === "string" ? redact(data) : data),
  };
}
