/** OpenAI's Responses API, or Anthropic's Messages API. */
export type Api = "responses" | "messages";

export function apiOf(agent: string): Api {
  return agent === "claude" ? "messages" : "responses";
}

/** Only Codex has a search that the gateway serves. */
export function canSearch(agent: string): boolean {
  return agent === "codex";
}

/** A server with one of the APIs. Only the gateway talks to it. */
export interface Provider {
  /** What comes before `/responses` or `/v1/messages`. Its query string is kept. */
  baseUrl: string;
  /** Undefined for a local server that needs none. */
  key: string | undefined;
  /** The header for the key. `authorization` carries `Bearer key`, and any other the bare key. */
  header: string;
}
