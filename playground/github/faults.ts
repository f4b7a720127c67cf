import type { ContentfulStatusCode } from "hono/utils/http-status";

interface RequestFault {
  status: ContentfulStatusCode;
  method?: string;
  /** The whole path without its query, or a pattern. */
  path?: string | RegExp;
  /** Tells one GraphQL operation from another. */
  body?: RegExp;
  /** With "after", the request takes effect and only its answer is lost. The default is "before". */
  when?: "before" | "after";
  /** The default is once. */
  times?: number;
  message?: string;
  headers?: Record<string, string>;
}

type Fate = "lose" | "hold" | "repeat";

interface WebhookFault {
  /** Such as "issues" or "issues.labeled". The default is every event. */
  event?: string;
  /** The default is until `clear()`. */
  times?: number;
}

/** Stands between a request and its answer. `proceed` lets the request take effect. */
export type Interceptor = (request: Request, proceed: () => Promise<Response>) => Promise<Response>;

/** What goes wrong for the App. People's requests are never touched. */
export class Faults {
  /** How long each API call waits before it is handled. */
  delayMs = 0;
  /** Sees each of the App's requests, git's too, before anything else does. */
  intercept: Interceptor | undefined;
  #requests: (RequestFault & { times: number })[] = [];
  #webhooks: (WebhookFault & { fate: Fate; times: number })[] = [];

  fail(fault: RequestFault): void {
    this.#requests.push({ ...fault, times: fault.times ?? 1 });
  }

  /** Held webhooks wait for `deliveries.release()`. */
  webhooks(fate: Fate, { event, times = Number.POSITIVE_INFINITY }: WebhookFault = {}): void {
    this.#webhooks.push({ fate, event, times });
  }

  clear(): void {
    this.delayMs = 0;
    this.intercept = undefined;
    this.#requests = [];
    this.#webhooks = [];
  }

  forRequest(method: string, path: string, body: string): RequestFault | undefined {
    return spend(
      this.#requests,
      (fault) => matches(fault.method?.toUpperCase(), method) && matches(fault.path, path) && matches(fault.body, body),
    );
  }

  forWebhook(event: string, action: string | undefined): Fate | undefined {
    const names = [undefined, event, `${event}.${action}`];
    return spend(this.#webhooks, (fault) => names.includes(fault.event))?.fate;
  }
}

function spend<T extends { times: number }>(faults: T[], applies: (fault: T) => boolean): T | undefined {
  const fault = faults.find((candidate) => candidate.times > 0 && applies(candidate));
  if (fault) fault.times -= 1;
  return fault;
}

function matches(pattern: string | RegExp | undefined, text: string): boolean {
  if (pattern === undefined) return true;
  return typeof pattern === "string" ? pattern === text : text.search(pattern) >= 0;
}
