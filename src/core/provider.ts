/** A server with the Responses API. Only the gateway talks to it. */
export interface Provider {
  /** What comes before `/responses`. Its query string is kept. */
  baseUrl: string;
  /** Undefined for a local server that needs none. */
  key: string | undefined;
  /** The header for the key. `authorization` carries `Bearer key`, and any other the bare key. */
  header: string;
}
