import { ConnectionConfig } from "@alibaba-group/opensandbox";
import { z } from "zod";
import { Outage } from "../../core/problem.ts";

const Complaint = z.object({ code: z.string().default(""), message: z.string() });

/** A proxy's error page can be long. */
const longestDetail = 2000;

/** An answer of the server's, or of an execd's, that is no success. */
export class Refusal extends Outage {
  readonly status: number;
  /** The server's own name for the error. Empty if it gave none. */
  readonly code: string;
  /** Its message, or else its body. */
  readonly said: string;

  constructor(status: number, body: string) {
    const { code, message } = complaintIn(body);
    const said = message
      .replaceAll(/[\s\p{Cc}]+/gu, " ")
      .trim()
      .slice(0, longestDetail);
    super(
      [401, 403].includes(status) ? "sandbox_key_refused" : "sandbox_server_failed",
      `HTTP ${status} ${said}`.trim(),
    );
    this.status = status;
    this.code = code;
    this.said = said;
  }
}

/**
 * Every answer is judged here, before the SDK sees it, so that any call fails as an `Outage`, and no redirect is
 * followed. These fetches replace the SDK's own, with their retries and the header that gives this host's address.
 */
export class Connection extends ConnectionConfig {
  constructor(url: string, apiKey: string) {
    // The SDK would give up after 30 s, and a create may have an image to pull. Node's fetch waits for 300 s.
    super({ domain: url, apiKey, requestTimeoutSeconds: 0 });
  }

  override get fetch(): typeof fetch {
    return ask;
  }

  override get sseFetch(): typeof fetch {
    return ask;
  }

  override get uploadFetch(): typeof fetch {
    return ask;
  }
}

async function ask(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request).catch((error: Error) => {
    // Of a connection that failed, fetch itself says only "fetch failed".
    const reason = (error.cause instanceof Error && error.cause.message) || error.message;
    throw new Outage("sandbox_server_unreachable", reason, { cause: error });
  });
  if (!response.ok) throw new Refusal(response.status, await response.text().catch(() => ""));
  return response;
}

function complaintIn(body: string): z.infer<typeof Complaint> {
  try {
    return Complaint.parse(JSON.parse(body));
  } catch {
    return { code: "", message: body };
  }
}
