import { type Document, isMap, isScalar } from "yaml";

/** YAML reads `3.10` as 3.1 and `007` as 7. A variable is text, so each keeps the characters that were typed. */
export function keepEnvAsTyped(document: Document): void {
  const env = document.get("env", true);
  if (!isMap(env)) return;
  for (const { value } of env.items) {
    if (isScalar(value) && ["number", "boolean"].includes(typeof value.value)) value.value = value.source;
  }
}
