import { expect } from "vitest";
import { apiError, refuse } from "../../playground/model/steps.ts";
import { ask } from "../../src/agents/ask.ts";
import { aGrant, test } from "../gateway/rig.ts";
import { gatewayTo } from "./rig.ts";

const schema = { type: "object", properties: {}, additionalProperties: false };
const fault = (code: string) => ({ name: "Fault", problem: { code } });
const later = (delayMs: number) => ({ name: "Later", delayMs });

test.for([
  ["a short rate limit waits", refuse(429, undefined, { "retry-after": "7" }), later(7000)],
  ["a long one is looked at again", refuse(429, undefined, { "retry-after": "3600" }), later(300_000)],
  ["a spent quota is a fault", refuse(429, apiError("None left.", "insufficient_quota")), fault("model_usage_limit")],
  ["so is a wrong key", refuse(401), fault("model_key_refused")],
  ["so is too long a prompt", refuse(400, apiError("No.", "context_length_exceeded")), fault("model_context_exceeded")],
  ["an outage is tried again", refuse(503), { name: "Error" }],
] as const)("%s", async ([, step, error], { grants, model }) => {
  model.script(step);
  const token = await grants.issue(aGrant(), 60_000);
  const line = { gateway: gatewayTo(model, grants).fetch, token, thread: "1", signal: new AbortController().signal };

  await expect(ask({ prompt: "Well?", name: "answer", schema }, line)).rejects.toMatchObject(error);
});
