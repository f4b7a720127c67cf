import { Hono } from "hono";
import { z } from "zod";
import type { Env } from "../hub.ts";
import { asApp } from "../rest/apps.ts";
import { type Call, queryOf } from "../rest/request.ts";
import { timestamp } from "../state/clock.ts";
import { found, Refusal } from "../state/refusal.ts";
import type { Try } from "./deliveries.ts";

const keptMs = 3 * 86_400_000;

const listing = z.object({
  per_page: z.coerce.number().int().min(1).catch(30),
  cursor: z.string().optional(),
  status: z.enum(["success", "failure"]).optional(),
});

/** A try that got no answer is in neither. */
const statuses = { success: [200, 399], failure: [400, 599] } as const;

const Origin = z.object({ id: z.int() }).optional();

export const deliveryRoutes = new Hono<Env>()
  .get("/app/hook/deliveries", (c) => {
    const all = triesOf(c);
    const { per_page, cursor, status } = queryOf(c, listing);
    if (cursor !== undefined && !/^v1_\d+$/.test(cursor)) throw new Refusal(400, "Invalid cursor");
    const [least, most] = status ? statuses[status] : [0, 599];
    const rest = all
      .filter((one) => one.status >= least && one.status <= most)
      .filter(({ id }) => cursor === undefined || id <= BigInt(cursor.slice(3)));
    const size = Math.min(per_page, 100);
    const next = rest[size];
    if (next) {
      const url = new URL(c.req.url);
      url.searchParams.set("cursor", `v1_${next.id}`);
      c.header("link", `<${url}>; rel="next"`);
    }
    return c.body(`[${rest.slice(0, size).map(itemOf).join()}]`, 200, { "content-type": "application/json" });
  })
  .post("/app/hook/deliveries/:id/attempts", (c) => {
    const { delivery } = found(triesOf(c).find(({ id }) => `${id}` === c.req.param("id")));
    void c.var.hub.deliveries.replay(delivery);
    return c.json({}, 202);
  });

/** Newest first. */
function triesOf(c: Call): Try[] {
  const { deliveries, clock } = asApp(c);
  return deliveries.log.filter(({ at }) => at > clock.now() - keptMs).reverse();
}

/** As text, since the id is a number that JSON.stringify cannot write. */
function itemOf({ id, delivery, at, status, redelivery }: Try): string {
  const answered = status >= 200 && status < 300 ? "OK" : `Invalid HTTP Response: ${status}`;
  const rest = JSON.stringify({
    guid: delivery.id,
    delivered_at: timestamp(at),
    redelivery,
    duration: 0,
    status: status === 0 ? "failed to connect to host" : answered,
    status_code: status,
    event: delivery.event,
    action: delivery.action ?? null,
    installation_id: Origin.parse(delivery.payload.installation)?.id ?? null,
    repository_id: Origin.parse(delivery.payload.repository)?.id ?? null,
  });
  return `{"id":${id},${rest.slice(1)}`;
}
