import { expect } from "vitest";
import { apiError, refuse, say } from "../../playground/model/steps.ts";
import type { Grant } from "../../src/ledger/grants.ts";
import { gatewayTo } from "../agents/rig.ts";
import { aGrant, test as base } from "./rig.ts";

const plain = { model: "dear", stream: true, max_tokens: 64_000, messages: [{ role: "user", content: "Hello" }] };

const test = base.extend<{ post(fields: object, grant?: Partial<Grant>, path?: string): Promise<string> }>({
  post: ({ grants, model }, use) =>
    use(async (fields, grant = {}, path = "/v1/messages") => {
      const token = await grants.issue(
        aGrant({ api: "messages", model: "claude", effort: "minimal", ...grant }),
        60_000,
      );
      const headers = { authorization: `Bearer ${token}`, "anthropic-version": "2023-06-01" };
      const body = JSON.stringify({ ...plain, ...fields });
      return (await gatewayTo(model, grants).request(path, { method: "POST", headers, body })).text();
    }),
});

function holding(block: object) {
  return { messages: [{ role: "user", content: [block] }] };
}

test("the gateway sets the model, effort and cap, drops the provider's tools, and charges the usage", async ({
  post,
  model,
  grants,
}) => {
  model.script(say("Hi"));
  const greedy = {
    tools: [{ name: "Bash" }, { type: "web_fetch_20250910", name: "web_fetch" }],
    thinking: { type: "enabled", budget_tokens: 32_000 },
    messages: [...plain.messages, { role: "system", content: "Think", output_config: { effort: "max" } }],
    speed: "fast",
  };

  expect(await post(greedy, { attempt: "greedy", tokenBudget: 5000 })).toContain("message_stop");

  const { body } = model.request(1);
  const low = { output_config: { effort: "low" } };
  expect(body).toMatchObject({ model: "claude", ...low, messages: [{}, low], tools: [{ name: "Bash" }] });
  expect(body.max_tokens).toBeLessThan(5000);
  const { input, cached, output } = await grants.used("greedy");
  expect([input > cached, cached > 0, output > 1]).toEqual([true, true, true]);
});

const remote = { type: "image", source: { type: "url", url: "http://127.0.0.1:1/a.png" } };

test.for([
  ["an image by its address", holding(remote)],
  ["one in a tool's result", holding({ type: "tool_result", tool_use_id: "1", content: [remote] })],
  ["a stored file", holding({ type: "document", source: { type: "file", file_id: "1" } })],
  ["a remote server", { mcp_servers: [{ type: "url", url: "http://127.0.0.1:1" }] }],
  ["a container", { container: "1" }],
  ["no stream", { stream: false }],
] as const)("a request with %s is refused", async ([, fields], { post, model }) => {
  expect(await post(fields)).toContain("gateway_request_refused");
  expect(model.requests).toEqual([]);
});

test("a token opens only its own agent's API", async ({ post }) => {
  expect(await post({}, { api: "responses" })).toContain("another agent's API");
  expect(await post({}, {}, "/v1/responses")).toContain("another agent's API");
  expect(await post({}, { webSearch: true }, "/v1/alpha/search")).toContain("another agent's API");
});

test("a spent budget is refused, and the provider's errors do not show the key", async ({ post, model }) => {
  expect(await post({}, { tokenBudget: 1 })).toContain("token_budget_spent");
  model.script(refuse(400, apiError(`Not with ${model.key}`)));
  expect(await post({})).toContain("Not with [key]");
});
