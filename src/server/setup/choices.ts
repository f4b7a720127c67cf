import { z } from "zod";

const webhookPath = "/api/github/webhooks";
const thisMachine = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** The first page's form, as it was typed. */
export const Form = z.object({
  owner: z.enum(["user", "organisation"]).catch("user"),
  organisation: z.string().trim().catch(""),
  webhookUrl: z.string().trim().catch(""),
});
export type Form = z.infer<typeof Form>;

export interface Choices {
  /** Undefined for the admin's own account. */
  organisation: string | undefined;
  webhookUrl: string;
}

export function readChoices(form: Form): Choices | { mistake: string } {
  const organisation = form.owner === "organisation" ? form.organisation.replace(/^@/, "") : undefined;
  if (organisation !== undefined && !/^\w[\w-]*$/.test(organisation)) {
    return { mistake: "Type the organisation's name as it appears in its address on GitHub, such as octo-org." };
  }

  const url = URL.parse(form.webhookUrl);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    return { mistake: "Type the webhook URL in full, starting with https://." };
  }
  if (thisMachine.test(url.hostname)) {
    return { mistake: `GitHub cannot reach ${url.hostname}. Type a public address, or use WEBHOOK_PROXY_URL.` };
  }
  if (url.pathname === "/") url.pathname = webhookPath;
  return { organisation, webhookUrl: url.href };
}
