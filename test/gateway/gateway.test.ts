import type { RequestListener } from "node:http";
import { expect } from "vitest";
import { say, until } from "../../playground/model/steps.ts";
import type { Provider } from "../../src/core/provider.ts";
import { type Grant, type Grants, streamsPerGrant } from "../../src/ledger/grants.ts";
import { aGrant, listen, providerOf, serveGateway, test } from "./rig.ts";

const never = new Promise(() => {});
const key = "sk-the-real-key";

async function connect(grants: Grants, provider: Provider, overrides?: Partial<Grant>, headersTimeoutMs?: number) {
  const { url } = await serveGateway(grants, provider, headersTimeoutMs);
  const grant = aGrant(overrides);
  const token = await grants.issue(grant, 60_000);
  function ask(body = {}, headers = {}, path = "/v1/responses") {
    return fetch(url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: JSON.stringify({ model: "any", stream: true, input: [{ role: "user", content: "Hello" }], ...body }),
    });
  }
  return { ask, used: () => grants.used(grant.attempt), revoke: () => grants.revoke(grant.attempt) };
}

async function provider(listener: RequestListener): Promise<Provider> {
  return { baseUrl: `${(await listen(listener)).url}/v1`, key, header: "authorization" };
}

async function codeOf(response: Response) {
  return (await response.json()).error.code;
}

function userSends(part: object) {
  return { input: [{ type: "message", role: "user", content: [part] }] };
}

test("the gateway fixes the model, passes on few headers, and charges the real usage", async ({ grants, model }) => {
  model.script(say("Hi"));
  const { ask, used } = await connect(grants, providerOf(model), { model: "granted" });

  const response = await ask({ store: true, service_tier: "priority" }, { "thread-id": "t", "openai-project": "p" });
  const last = JSON.parse((await response.text()).split("data: ").at(-1) ?? "");

  const { body, headers } = model.request(1);
  expect(body).toEqual({ model: "granted", store: false, stream: true, input: [{ role: "user", content: "Hello" }] });
  expect(headers["thread-id"]).toBe("t");
  expect(headers).not.toHaveProperty("openai-project");
  const { input_tokens, output_tokens } = last.response.usage;
  expect(await used()).toEqual({ input: input_tokens, cached: 0, output: output_tokens });
});

test("only a live token and the one route get through", async ({ grants, model }) => {
  const { ask, revoke } = await connect(grants, providerOf(model));
  expect((await ask({}, { authorization: `Bearer ${model.key}` })).status).toBe(401);
  expect((await ask({}, {}, "/v1/files")).status).toBe(404);
  await revoke();
  expect(await codeOf(await ask())).toBe("gateway_token_refused");
  expect(model.requests).toEqual([]);
});

test("hosted tools are dropped wherever they are offered", async ({ grants, model }) => {
  model.script(say("Hi"));
  const { ask } = await connect(grants, providerOf(model));
  const own = { type: "function", name: "wait" };
  const hosted = [{ type: "web_search" }, { type: "mcp", server_url: model.url }, { type: "tool_search" }];
  const tools = [own, ...hosted, { type: "namespace", tools: [own, ...hosted] }];

  await (await ask({ tools, input: [{ type: "additional_tools", tools }] })).text();

  const kept = [own, { type: "namespace", tools: [own] }];
  expect(model.request(1).body.tools).toEqual(kept);
  expect(model.request(1).body.input).toEqual([{ type: "additional_tools", tools: kept }]);
});

test("a grant to search the web keeps that one hosted tool, and what it did", async ({ grants, model }) => {
  model.script(say("Hi"));
  const { ask } = await connect(grants, providerOf(model), { webSearch: true });
  const search = { type: "web_search", external_web_access: true };
  const input = [{ type: "web_search_call", action: { type: "search", query: "retries" } }];

  await (await ask({ tools: [search, { type: "mcp", server_url: model.url }, { type: "file_search" }], input })).text();

  expect(model.request(1).body).toMatchObject({ tools: [search], input });
});

test("nothing that makes the provider fetch or keep things is passed on", async ({ grants, model }) => {
  const { ask } = await connect(grants, providerOf(model));
  const image = { type: "input_image", image_url: `${model.url}/a.png` };
  const bodies = [
    { previous_response_id: "resp_1" },
    { conversation: "conv_1" },
    { prompt: { id: "pmpt_1" } },
    { background: true },
    { stream: false },
    { tool_choice: { type: "web_search" } },
    { input: [{ type: "item_reference", id: "msg_1" }] },
    { input: [{ id: "msg_1" }] },
    { input: [{ type: "function_call_output", call_id: "c", output: [image] }] },
    userSends(image),
    userSends({ type: "input_image", image_url: "data:,", file_id: "file_1" }),
    userSends({ type: "input_file", file_url: `${model.url}/a.pdf` }),
  ];
  for (const body of bodies)
    expect(await codeOf(await ask(body)), JSON.stringify(body)).toBe("gateway_request_refused");
  expect(model.requests).toEqual([]);
});

test("an inline image passes, and is not reserved as if it were text", async ({ grants, model }) => {
  model.script(say("A cat"));
  const { ask } = await connect(grants, providerOf(model), { tokenBudget: 10_000 });
  const image_url = `data:image/png;base64,${"A".repeat(1_000_000)}`;
  expect(await (await ask(userSends({ type: "input_image", image_url }))).text()).toContain("A cat");
});

test("a body above the cap is refused", async ({ grants, model }) => {
  const { ask } = await connect(grants, providerOf(model));
  expect(await codeOf(await ask({ instructions: "a".repeat(33 * 1024 * 1024) }))).toBe("gateway_request_too_large");
});

test("promise 9: the budget caps a response, and then refuses the next", async ({ grants, model }) => {
  model.script(say("word ".repeat(200)));
  const { ask } = await connect(grants, providerOf(model), { tokenBudget: 200 });

  await (await ask()).text();

  expect(model.request(1).body.max_output_tokens).toBeLessThan(200);
  expect(await codeOf(await ask())).toBe("token_budget_spent");
  expect(model.requests).toHaveLength(1);
});

test("events flow before a response ends, streams are capped, and a dropped one is charged and freed", async ({
  grants,
  model,
}) => {
  model.script(until(never), say("Late"));
  const { ask, used } = await connect(grants, providerOf(model));
  const streams = await Promise.all(Array.from({ length: streamsPerGrant }, () => ask()));
  const reader = streams[0]?.body?.pipeThrough(new TextDecoderStream()).getReader();

  expect((await reader?.read())?.value).toContain("response.created");
  expect((await ask()).status).toBe(429);

  await reader?.cancel();
  await expect.poll(async () => (await used()).input).toBeGreaterThan(0);
  expect((await ask()).status).toBe(200);
});

test.for([200, 302, 400, 401, 403, 404, 429, 500])(
  "promise 2: a provider's %i that quotes the key does not carry it into the computer",
  async (status, { grants }) => {
    const echo = await provider((request, response) => {
      const error = JSON.stringify({ type: "error", error: { message: `Bad ${request.headers.authorization}` } });
      response.writeHead(status, { "content-type": "text/event-stream", "x-request-id": key, "retry-after": key });
      response.end(status === 200 ? `data: ${error}\n\n` : error);
    });
    const response = await (await connect(grants, echo)).ask();
    const seen = JSON.stringify([...response.headers, await response.text()]);

    expect(seen).toMatch(/Bad Bearer \[key]|model_key_refused/);
    expect(seen).not.toContain(key);
  },
);

test.for([
  { header: "api-key", key, sent: { "api-key": key } },
  { header: "Authorization", key, sent: { authorization: `Bearer ${key}` } },
  { header: "authorization", key: undefined, sent: {} },
])("the key $key goes in $header, and the base URL's query is kept", async ({ header, key, sent }, { grants }) => {
  const { baseUrl } = await provider(({ url, headers }, response) => {
    const { authorization, "api-key": apiKey } = headers;
    response.writeHead(400).end(JSON.stringify({ url, sent: { authorization, "api-key": apiKey } }));
  });
  const { ask } = await connect(grants, { baseUrl: `${baseUrl}/?api-version=1`, key, header });

  const echoed = (await (await ask()).text()).replace("[key]", key ?? "");

  expect(JSON.parse(echoed)).toEqual({ url: "/v1/responses?api-version=1", sent });
});

test("a provider that sends no headers is timed out", async ({ grants }) => {
  const { ask } = await connect(grants, await provider(() => {}), {}, 50);
  expect((await ask()).status).toBe(502);
});

test("a provider that is down costs nothing", async ({ grants, model }) => {
  const { ask, used } = await connect(grants, providerOf(model));
  await model.close();
  expect((await ask()).status).toBe(502);
  expect(await used()).toEqual({ input: 0, cached: 0, output: 0 });
});

test("the effort holds if a request names none, or changes it midway", async ({ grants, model }) => {
  model.script(say("Hi"));
  const { ask } = await connect(grants, providerOf(model), { effort: "low" });
  const update = { type: "configuration_update", reasoning: { effort: "xhigh" } };
  await (await ask({ reasoning: undefined, input: [{ role: "user", content: "Hi" }, update] })).text();
  const low = { reasoning: { effort: "low" } };
  expect(model.request(1).body).toMatchObject({ ...low, input: [{}, low] });
});

test("the gateway fixes the effort", async ({ grants, model }) => {
  model.script(say("Hi"));
  const { ask } = await connect(grants, providerOf(model), { effort: "low" });
  await (await ask({ reasoning: { effort: "xhigh" } })).text();
  expect(model.request(1).body.reasoning).toEqual({ effort: "low" });
});
