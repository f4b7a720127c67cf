import type { Address } from "../core/address.ts";
import { unless } from "./errors.ts";
import type { GitHub } from "./github.ts";

/** One try at sending a webhook. */
export interface Delivery {
  /** Text, since these pass 2^53. */
  id: string;
  /** The webhook's, which each try shares. */
  guid: string;
  at: number;
  taken: boolean;
  repeated: boolean;
  from: Pick<Address, "installationId" | "repositoryId"> | undefined;
}

/**
 * One page of the App's log, newest first. GitHub's filter for failures leaves out those that got no answer, so all are
 * read. The page is empty for an App with no webhook, and for a cursor that GitHub no longer takes.
 */
export async function listDeliveries(
  github: GitHub,
  cursor: string | undefined,
): Promise<{ deliveries: Delivery[]; next: string | undefined }> {
  const app = await github.app();
  const page = await unless([400, 404], app.request("GET /app/hook/deliveries", { per_page: 100, cursor }));
  const link = /<([^>]+)>;\s*rel="next"/.exec(page?.headers.link ?? "")?.[1];
  const deliveries = (page?.data ?? []).map((item) => ({
    id: `${item.id}`,
    guid: item.guid,
    at: Date.parse(item.delivered_at),
    taken: item.status_code >= 200 && item.status_code < 300,
    repeated: item.redelivery,
    from:
      item.installation_id && item.repository_id
        ? { installationId: Number(item.installation_id), repositoryId: Number(item.repository_id) }
        : undefined,
  }));
  return { deliveries, next: (link && new URL(link).searchParams.get("cursor")) || undefined };
}

/** One that GitHub will not send again, such as for its age, is let go. */
export async function requestRedelivery(github: GitHub, id: string): Promise<void> {
  const app = await github.app();
  await unless([400, 404, 422], app.request(`POST /app/hook/deliveries/${id}/attempts`));
}
