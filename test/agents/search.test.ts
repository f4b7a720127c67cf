import { expect } from "vitest";
import { say, search } from "../../playground/model/steps.ts";
import { aGrant, test } from "../gateway/rig.ts";
import { gatewayTo, setUp } from "./rig.ts";

test("Codex searches the web through the gateway, which passes on the query alone", async ({ grants, model }) => {
  model.script(search("undefined wait"), say("Nothing there"));
  const { next } = await (await setUp(grants, model, { webSearch: true })).start("A private matter");

  expect(await next()).toEqual({ type: "answered", text: "Nothing there" });
  expect(model.searches).toMatchObject([{ commands: { search_query: [{ q: "undefined wait" }] } }]);
  expect(JSON.stringify(model.searches)).not.toContain("A private matter");
  expect(model.request(2).text).toContain("The scripted web has no pages.");
});

test.for([
  ["no leave to search", {}, "gateway_request_refused"],
  ["no tokens left", { webSearch: true, tokenBudget: 1 }, "token_budget_spent"],
] as const)("a search with %s is refused", async ([, grant, code], { grants, model }) => {
  const headers = { authorization: `Bearer ${await grants.issue(aGrant(grant), 60_000)}` };
  const request = { method: "POST", headers, body: JSON.stringify({ id: "1", commands: {} }) };

  const response = await gatewayTo(model, grants).request("/v1/alpha/search", request);

  expect(await response.json()).toMatchObject({ error: { code } });
  expect(model.searches).toEqual([]);
});
